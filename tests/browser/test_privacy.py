"""Offline use, and that nothing leaves the device."""

import gzip
import hashlib

from PIL import Image
from playwright.sync_api import expect

from beelens.native import site
from parity.app import App
from parity.browser import hosted, recording
from parity.files import LOSSY

ACTIVATED = """async () => {
  for (let turn = 0; turn < 600 && serviceWorker.state !== "activated"; turn++) {
    await new Promise((done) => setTimeout(done, 100));
  }
}"""


def refusing(endings):
    class Patchy(site.Handler):
        def do_GET(self):
            self.send_error(503) if self.path.endswith(tuple(endings)) else super().do_GET()

    return Patchy


def test_offline_after_one_visit_without_a_job(context, sheet, tmp_path):
    with hosted() as address:
        app = App(context.new_page(), address)
        expect(app.page.get_by_text("Ready, also offline")).to_be_visible()
    # The server is gone as well, since a service worker's own requests are not cut by the switch.
    context.set_offline(True)
    app.page.reload()
    scans = [sheet("a.jpg", 3), sheet("b.tif", 4), tmp_path / "c.heic"]
    scans[2].write_bytes(LOSSY["iphone.heic"](Image.open(scans[0])))
    app.measure(scans)
    expect(app.page.locator(".batch")).to_contain_text("3 of 3 files, 10 wings saved")
    assert app.download("Back up everything").stat().st_size > 50_000
    app.press("Try a sample")
    expect(app.page.locator(".report")).to_contain_text("24 of 24 worker wings used")
    expect(app.page.get_by_role("heading", level=1)).to_contain_text("drawn")


def test_a_first_visit_only_fetches_the_site_and_within_18_mb(context, sheet):
    handler, received = recording()
    sent, scan = [], sheet("Hive.jpg")
    context.on("request", lambda request: sent.append(request))
    with hosted(handler=handler) as address:
        app = App(context.new_page(), address)
        app.measure([scan])
        first = list(received)
        app.download("wings.csv")
        expect(app.page.get_by_text("Ready, also offline")).to_be_visible()
    origin = "/".join(address.split("/")[:3])
    assert len(sent) > 10
    assert [r.url for r in sent if not r.url.startswith((address, f"blob:{origin}/"))] == []
    assert {(r.method, r.post_data) for r in sent} == {("GET", None)}
    assert {(r.method, r.has_body) for r in received} == {("GET", False)}
    sizes = {
        name: len(gzip.compress(path.read_bytes(), 6)) for name, path in site.contents().items()
    }
    assert sum(sizes[request.name] for request in first) <= 18e6
    assert "models/teacher.onnx" in sizes.keys() - {request.name for request in first}
    assert sum(sizes.values()) <= 42e6


def test_the_policy_stops_the_page_and_its_workers_on_a_first_visit(browser, address):
    attempt = "(url) => fetch(url, { mode: 'no-cors' }).then(() => 'sent', () => 'blocked')"
    handler, received = recording()
    # Without the service worker, so that only the page's own policy can be what stops them.
    with (
        hosted(handler=handler) as elsewhere,
        browser.new_context(service_workers="block") as context,
    ):
        app = App(context.new_page(), address).ready()
        places = [app.page, *app.page.workers]
        assert len(places) >= 3
        assert {place.evaluate(attempt, f"{address}icon.svg") for place in places} == {"sent"}
        assert {place.evaluate(attempt, f"{elsewhere}icon.svg") for place in places} == {"blocked"}
        assert received == []
        unguarded = context.new_page()
        unguarded.goto(f"{address}icon.svg")
        assert unguarded.evaluate(attempt, f"{elsewhere}icon.svg") == "sent"


def test_the_page_says_what_is_not_stored_and_an_update_comes_whole(context, tmp_path):
    files = site.contents()
    page, worker = (files[name].read_text(encoding="utf-8") for name in ("index.html", "sw.js"))
    served = {name: tmp_path / name for name in ("index.html", "sw.js")}
    served["index.html"].write_text(page, encoding="utf-8")
    served["sw.js"].write_text(worker, encoding="utf-8")
    refused = {"models/pose.onnx"}
    with hosted(served, refusing(refused)) as address:
        app = App(context.new_page(), address).ready()
        expect(app.page.locator(".readiness")).to_contain_text("flowers are not stored yet")
        refused.clear()
        served["index.html"].write_text(page.replace("<title>", "<title>New "), encoding="utf-8")
        revision = hashlib.md5(files["index.html"].read_bytes()).hexdigest()
        served["sw.js"].write_text(worker.replace(revision, "new"), encoding="utf-8")
        app.page.evaluate("navigator.serviceWorker.ready.then((own) => own.update()).then(() => 0)")
        expect(app.page.locator(".readiness")).to_contain_text("A new version starts")
    app.page.reload()
    assert app.page.title() == "beelens"
    [*_, waiting] = context.service_workers
    app.page.close()
    waiting.evaluate(ACTIVATED)
    app = App(context.new_page(), address)
    assert app.page.title() == "New beelens"
    expect(app.page.locator(".readiness")).to_have_text("Ready, also offline")


def test_the_page_says_so_until_the_teacher_is_stored(context, sheet):
    refused = {"models/teacher.onnx"}
    with hosted(handler=refusing(refused)) as address:
        app = App(context.new_page(), address)
        expect(app.page.locator(".readiness")).to_contain_text("The entrance job is not stored yet")
        app.measure([sheet("Hive.jpg", 2)])
        expect(app.page.locator(".report")).to_contain_text("2 of 2")
        refused.clear()
        app.page.evaluate("dispatchEvent(new Event('online'))")
        expect(app.page.locator(".readiness")).to_have_text("Ready, also offline")


def test_it_is_installable_and_uses_every_core(app):
    session = app.ready().page.context.new_cdp_session(app.page)
    errors = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert [error for error in errors if error["errorId"] != "in-incognito"] == []
    assert session.send("Page.getAppManifest")["errors"] == []
    cores, isolated, gigabytes = app.page.evaluate(
        "[navigator.hardwareConcurrency, crossOriginIsolated, navigator.deviceMemory]"
    )
    assert (len(app.page.workers), isolated) == (1 + min(cores, 2 * gigabytes), False)
