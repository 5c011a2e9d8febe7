"""Nothing that was saved is ever lost."""

import zipfile

import pytest
from playwright.sync_api import expect

from parity.app import App
from tests.browser.stored import assert_whole, stored

DROP = """() => {
  const dataTransfer = new DataTransfer();
  for (const file of document.querySelector("#dropped").files) dataTransfer.items.add(file);
  dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}"""


def restore(app, path, answer):
    app.go("settings")
    app.page.get_by_label("Restore a backup").set_input_files(path)
    expect(app.page.locator(".notice")).to_contain_text(answer)
    app.page.locator(".notice button").click()


def wipe(app):
    app.go("settings")
    app.press("Delete everything")
    expect(app.page.locator(".notice")).to_contain_text("deleted")
    assert not any(stored(app).values())


def test_forty_sheets_are_ranked_backed_up_and_restored(app, sheet):
    page = app.page
    page.evaluate(
        "document.body.insertAdjacentHTML('beforeend', '<input id=dropped type=file multiple>')"
    )
    page.set_input_files(
        "#dropped", [sheet(f"Hive {n}.jpg", 2 + n % 3, seed=n % 14) for n in range(40)]
    )
    page.wait_for_selector(".intake")
    page.evaluate(DROP)
    page.wait_for_selector("[data-state=finished]")
    page.get_by_label("Breeding for").select_option("ligustica")
    expect(page.locator(".colonies")).to_contain_text("Within ligustica limits")
    expect(page.locator("td.rank")).to_have_count(40)
    ranks = [int(rank) for rank in page.locator("td.rank").all_inner_texts()]
    assert ranks == sorted(ranks)
    assert ranks[0] == 1 < ranks[-1]

    before, ranking = stored(app), app.download("colonies.csv").read_bytes()
    assert_whole(before)
    assert len(before["wings"]) == sum(2 + n % 3 for n in range(40))
    backup = app.download("Back up everything")
    wipe(app)
    restore(app, backup, "Restored 40 colonies")
    assert stored(app) == before
    app.go()
    assert app.download("colonies.csv").read_bytes() == ranking


def rewritten(backup, path, change):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            if (data := change(name, old.read(name))) is not None:
                new.writestr(name, data)


def test_a_damaged_backup_changes_nothing(app, sheet, tmp_path):
    app.measure([sheet("Old.jpg", 4)])
    app.go()
    backup = app.download("Back up everything")
    wipe(app)
    app.measure([sheet("New.jpg", 3)])
    before, data, bad = stored(app), backup.read_bytes(), tmp_path / "bad.zip"
    flipped = bytearray(data)
    flipped[data.rindex(b"\xff\xd9") - 500] ^= 1
    for damaged in (data[: len(data) // 2], flipped, b"hello"):
        bad.write_bytes(damaged)
        restore(app, bad, "bad.zip: it is damaged")
    for change, answer in [
        (lambda name, data: None if name.startswith("parts") else data, "damaged"),
        (lambda name, data: data.replace(b'"ok"', b'"fine"'), "damaged"),
        (lambda name, data: data.replace(b'"format":3', b'"format":99'), "newer beelens"),
    ]:
        rewritten(backup, bad, change)
        restore(app, bad, answer)
    assert stored(app) == before


def test_restoring_keeps_later_edits(app, sheet):
    app.measure([sheet("Hive.jpg", 2)])
    app.go()
    backup = app.download("Back up everything")
    app.page.get_by_role("link", name="Hive").click()
    app.page.get_by_label("Notes").fill("Requeened")
    expect(app.page.locator(".report")).to_contain_text("Requeened")
    before = stored(app)
    restore(app, backup, "Restored 1 colony")
    assert stored(app) == before


@pytest.fixture
def singles(sheet, tmp_path):
    first = sheet("Hive/0.jpg", 1, 2400)
    for n in range(1, 120):
        first.with_name(f"{n}.jpg").write_bytes(first.read_bytes() + bytes(n))
    return [first.with_name(f"{n}.jpg") for n in range(120)]


@pytest.mark.parametrize("stop", ["close the tab", "cancel"])
def test_a_stopped_batch_keeps_what_was_saved_and_goes_on(context, address, singles, stop):
    app = App(context.new_page(), address)
    app.choose(singles)
    app.page.wait_for_selector(".batch .wing-card")
    shown = app.page.locator(".batch .wing-card a").first.get_attribute("href").split("/")[-1]
    if stop == "cancel":
        app.press("Stop")
        app.page.wait_for_selector("[data-state=stopped]")
    else:
        app.page.close()
        app = App(context.new_page(), address).ready()
    before = stored(app)
    assert_whole(before)
    assert shown in [wing["id"] for wing in before["wings"]]
    assert len(before["wings"]) < 120
    app.measure(singles)
    expect(app.page.locator(".report")).to_contain_text("120 of 120")
    assert all(wing in stored(app)["wings"] for wing in before["wings"][:3])


def test_two_tabs_at_once(context, address, sheet):
    tabs = [App(context.new_page(), address).ready() for _ in range(2)]
    for number, tab in enumerate(tabs):
        tab.choose([sheet(f"Hive {number}.jpg", 5 + number)])
    for tab in tabs:
        tab.page.wait_for_selector(".report")
    wing = stored(tabs[0])["wings"][0]
    for tab in tabs:
        tab.go(f"wing/{wing['id']}")
    for number, tab in zip((3, 9), tabs, strict=True):
        tab.page.get_by_role("button", name=f"Landmark {number}.").press("Shift+ArrowDown")
    tabs[0].press("Exclude")
    expect(tabs[1].page.locator(".badge").first).to_contain_text("Excluded")
    records = stored(tabs[1])
    assert_whole(records)
    [after] = [row for row in records["wings"] if row["id"] == wing["id"]]
    moved = [
        n for n in range(1, 20) if after["record"]["landmarks"][n - 1] != wing["original"][n - 1]
    ]
    assert (len(records["wings"]), moved) == (11, [3, 9])


def test_a_full_disk_loses_nothing(app, context, sheet):
    page, origin = app.ready().page, "/".join(app.address.split("/")[:3])
    session = context.new_cdp_session(page)
    usage = page.evaluate("navigator.storage.estimate().then((estimate) => estimate.usage)")
    session.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": usage + 400_000})
    app.measure([sheet("First.jpg", 2)])
    before = stored(app)
    app.go()
    app.choose([sheet("Second.jpg", 60)])
    expect(page.get_by_role("alert")).to_contain_text("storage is full")
    assert stored(app) == before
    assert len(before["wings"]) == 2
