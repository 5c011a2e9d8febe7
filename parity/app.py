"""The app as a user works it."""

from collections.abc import Iterable
from pathlib import Path

from playwright.sync_api import Page

PATIENCE_MS = 120_000


class App:
    def __init__(self, page: Page, address: str) -> None:
        self.page, self.address = page, address
        page.set_default_timeout(PATIENCE_MS)
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)

    def ready(self) -> "App":
        self.page.wait_for_selector("[data-engine=ready]")
        return self

    def go(self, route: str = "") -> None:
        self.page.goto(f"{self.address}#/{route}")

    def press(self, name: str) -> None:
        self.page.get_by_role("button", name=name, exact=True).click()

    def choose(self, paths: Iterable[Path]) -> None:
        self.page.get_by_label("Choose pictures").set_input_files(list(paths))

    def measure(self, paths: Iterable[Path]) -> None:
        """Ends on the colony's report if there is one colony, and on the list otherwise."""
        self.go()
        self.page.wait_for_selector(".intake")
        if self.page.locator(".batch").count():
            self.page.locator(".batch button").click()
        self.choose(paths)
        self.page.wait_for_selector("[data-state=finished], .report")

    def download(self, button: str) -> Path:
        wanted = self.page.get_by_role("button", name=button, exact=True, include_hidden=True)
        wanted.evaluate("(button) => button.closest('details')?.setAttribute('open', '')")
        with self.page.expect_download() as started:
            self.press(button)
        return started.value.path()
