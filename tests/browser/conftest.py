import pytest
from playwright.sync_api import expect

from parity.app import App

expect.set_options(timeout=60_000)


@pytest.fixture
def context(browser):
    with browser.new_context() as made:
        yield made


@pytest.fixture
def app(context, address):
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error.message))
    yield App(page, address)
    assert errors == []
