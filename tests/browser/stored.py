"""Reading the app's database from outside."""

import json

DUMP = """async (names) => {
  const done = (request) => new Promise((end) => (request.onsuccess = () => end(request.result)));
  const db = await done(indexedDB.open("beelens"));
  const transaction = db.transaction(names);
  const rows = await Promise.all(names.map((name) => done(transaction.objectStore(name).getAll())));
  db.close();
  for (const row of rows.flat()) {
    for (const field of ["jpeg", "bytes"].filter((field) => field in row)) {
      row[field] = new Uint32Array(await crypto.subtle.digest("SHA-256", row[field])).join();
    }
  }
  return JSON.stringify(Object.fromEntries(names.map((name, i) => [name, rows[i]])));
}"""


def dump(page, *tables):
    """The wing job's tables, unless others are named."""
    names = tables or ("colonies", "sheets", "wings", "settings", "parts")
    return json.loads(page.evaluate(DUMP, list(names)))


def stored(app, *tables):
    return dump(app.page, *tables)


def assert_whole(records):
    """Nothing refers to what is not there, and no picture is left over."""
    ids = {name: {row["id"] for row in records[name]} for name in ("colonies", "sheets", "wings")}
    assert {wing["colonyId"] for wing in records["wings"]} == ids["colonies"]
    assert {wing["sheetId"] for wing in records["wings"]} == ids["sheets"]
    assert {part["owner"] for part in records["parts"]} == ids["wings"] | {
        row["id"] for row in records["sheets"] if row["preview"]
    }
