"""Records of earlier formats open whole. The fixtures were made by the versions that wrote them."""

import base64
import csv
import json
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from parity.app import App
from tests.browser.stored import dump, stored
from tests.browser.test_records import restore

HERE = Path(__file__).parent
FIRST = {"colonies": [], "sheets": ["fingerprint"], "wings": ["colonyId", "sheetId"]}
FIRST |= {"settings": [], "images": [], "summaries": []}
SECOND = FIRST | {"parts": [], "models": [], "recordings": ["colonyId", "fingerprint"]}
SECOND |= {"stills": ["fingerprint"], "flowerCameras": ["name"]}
SECOND |= {"flowerRuns": ["cameraId", "fingerprint", "result"]}
# Dexie stores ten times its version.
CREATE = """async ([format, indexes, rows]) => {
  const request = indexedDB.open("beelens", 10 * format);
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  for (const row of rows.images) row.jpeg = bytes(row.jpeg).buffer;
  for (const row of rows.parts) row.bytes = bytes(row.bytes);
  request.onupgradeneeded = () => {
    for (const name in indexes) {
      const keyPath = name === "parts" ? ["owner", "name"] : "id";
      const table = request.result.createObjectStore(name, { keyPath });
      for (const field of indexes[name]) table.createIndex(field, field);
      for (const row of rows[name] ?? []) table.add(row);
    }
  };
  await new Promise((done) => (request.onsuccess = done));
  request.result.close();
}"""
# As when the tab is closed: the transaction that makes this write never commits.
INTERRUPT = """{
  const put = IDBObjectStore.prototype.put;
  IDBObjectStore.prototype.put = function (row) {
    const request = put.call(this, row);
    if (%s) request.addEventListener("success", () => {
      window.interrupted = true;
      this.transaction.abort();
    });
    return request;
  };
}"""


def contents(backup):
    """A backup's rows, as the database of its format held them."""
    rows = {name: [] for name in SECOND}
    with zipfile.ZipFile(backup) as archive:
        for entry in json.loads(archive.read("beelens.json"))["entries"]:
            (table, _, rest), data = entry.partition("/"), archive.read(entry)
            text, (owner, _, name) = base64.b64encode(data).decode(), rest.partition("/")
            if table == "images":
                rows[table].append({"id": rest.removesuffix(".jpg"), "jpeg": text})
            elif table == "parts":
                rows[table].append({"owner": owner, "name": name, "bytes": text})
            else:
                rows[table] += json.loads(data)
    return rows


def opened(context, address, backup, version, way):
    page = context.new_page()
    if way == "backup":
        restore(app := App(page, address), backup, "Restored")
        return app
    page.goto(f"{address}icon.svg")
    page.evaluate(CREATE, [version, [FIRST, SECOND][version - 1], contents(backup)])
    if way == "interrupted":
        for write in ("this.name === 'flowerRuns'", "row.name === 'picture'"):
            with context.new_page() as other:
                other.add_init_script(INTERRUPT % write)
                other.goto(address)
                other.wait_for_function("() => window.interrupted")
            assert dump(page, "images")["images"]
    return App(page, address).ready()


def assert_kept(app, backup):
    """Every row, and every byte string under its new name."""
    before = contents(backup)
    tables = [name for name in before if name not in ("images", "summaries", "parts")]
    after = stored(app, *tables)
    for name in tables:
        assert {row["id"] for row in after[name]} == {row["id"] for row in before[name]}
    for name in ("colonies", "wings", "stills"):
        for row in before[name]:
            assert any(row.items() <= other.items() for other in after[name])
    expected = {(row["id"], "picture"): row["jpeg"] for row in before["images"]}
    expected |= {(row["owner"], row["name"]): row["bytes"] for row in before["parts"]}
    expected |= {(row["id"], "graph"): row["graph"] for row in before["models"]}
    for row in before["settings"]:
        if row["id"] == "classifiers":
            expected |= {(row["id"], one["name"]): one["base64"] for one in row["value"]}
    app.go("settings")
    again = contents(app.download("Back up everything"))
    assert expected.items() <= {(p["owner"], p["name"]): p["bytes"] for p in again["parts"]}.items()
    assert again["images"] == []


def assert_same_table(app, name, *columns):
    ours, theirs = (
        [[row[c] for c in columns] for row in csv.DictReader(path.read_text("utf-8").splitlines())]
        for path in (app.download(name), HERE / "format-2" / name)
    )
    assert ours == theirs != []


@pytest.mark.parametrize("way", ["backup", "database"])
def test_format_1(context, address, way):
    app = opened(context, address, backup := HERE / "backup-format-1.zip", 1, way)
    app.go()
    app.page.get_by_role("link", name="Drawn").click()
    expect(app.page.locator(".report")).to_contain_text("1 of 2 worker wings used · Apiary: Orch")
    assert_kept(app, backup)


@pytest.mark.parametrize("way", ["backup", "interrupted"])
def test_format_2(context, address, way):
    app = opened(context, address, backup := HERE / "backup-format-2.zip", 2, way)
    page = app.page
    app.go()
    page.get_by_role("link", name="Drawn").click()
    expect(page.locator(".report")).to_contain_text("Your classifier mine.dw.xml")
    expect(page.locator(".sheet image[href]")).to_be_visible()
    assert_kept(app, backup)
    expect(page.get_by_label("carnica: lowest Cubital index")).to_have_value("2.5")
    app.go()
    assert_same_table(app, "wings.csv", "cubital_index", "status", "reason", "verdict", "x3", "y3")
    app.go("flowers")
    columns = "camera", "flower", "arrival", "duration_s", "first_frame", "status"
    assert_same_table(app, "visits.csv", *columns)
    app.go(f"entrance/recording/{contents(backup)['recordings'][0]['id']}")
    expect(page.locator("main")).to_contain_text("cut short")
    [before] = contents(backup)["recordings"]
    expect(page.locator(".answer")).to_contain_text(f"went in and {before['left']} came out")
    assert_same_table(app, "events.csv", "time", "direction")


@pytest.mark.parametrize("way", ["backup", "database"])
def test_a_real_backup_of_format_2(context, address, data, way):
    app = opened(context, address, backup := data / "evaluate/formats/backup-format-2.zip", 2, way)
    app.go("flowers")
    app.page.locator(".days a").click()
    expect(app.page.locator(".answer")).to_contain_text("visits in")
    assert_kept(app, backup)
