"""Firefox and WebKit as the system packages them. Playwright drives only its own builds."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver

from beelens.core.errors import InputError

DRIVERS = {"firefox": "geckodriver", "webkit": "WebKitWebDriver"}
PATIENCE = 120


class Tab:
    """The calls of a Playwright page that `Probe` makes."""

    def __init__(self, driver: WebDriver) -> None:
        self.driver = driver

    def goto(self, url: str) -> None:
        self.driver.get(url)

    def evaluate(self, expression: str, arg: Any = None) -> Any:
        return self.driver.execute_script(f"return ({expression})(arguments[0])", arg)

    def set_input_files(self, selector: str, files: Path | Sequence[Path]) -> None:
        paths = [files] if isinstance(files, Path) else files
        field = self.driver.find_element(By.CSS_SELECTOR, selector)
        self.driver.execute_script("arguments[0].value = ''", field)
        if paths:
            field.send_keys("\n".join(str(path.resolve()) for path in paths))


def _start(name: str) -> WebDriver:
    if not (program := shutil.which(DRIVERS[name])):
        raise InputError(f"{DRIVERS[name]} is not on the PATH: see docs/architecture.md")
    if name == "webkit":
        return webdriver.WebKitGTK(service=webdriver.WebKitGTKService(program))
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program))


@contextmanager
def opened(name: str) -> Iterator[Tab]:
    with _start(name) as driver:
        driver.set_script_timeout(PATIENCE)
        yield Tab(driver)
