"""Reading the app's database from outside."""

import json

DUMP = """async () => {
  const done = (request) => new Promise((end) => (request.onsuccess = () => end(request.result)));
  const db = await done(indexedDB.open("beelens"));
  const names = ["colonies", "sheets", "wings", "settings", "images"];
  const transaction = db.transaction(names);
  const rows = await Promise.all(names.map((name) => done(transaction.objectStore(name).getAll())));
  db.close();
  for (const image of rows[4]) {
    image.jpeg = new Uint32Array(await crypto.subtle.digest("SHA-256", image.jpeg)).join();
  }
  return JSON.stringify(Object.fromEntries(names.map((name, i) => [name, rows[i]])));
}"""


def stored(app):
    return json.loads(app.page.evaluate(DUMP))


def assert_whole(records):
    """Nothing refers to what is not there, and no image is left over."""
    ids = {name: {row["id"] for row in rows} for name, rows in records.items()}
    assert {wing["colonyId"] for wing in records["wings"]} == ids["colonies"]
    assert {wing["sheetId"] for wing in records["wings"]} == ids["sheets"]
    assert ids["images"] == ids["wings"] | {
        row["id"] for row in records["sheets"] if row["preview"]
    }
