"""Fixtures that the tests and the parity suite share."""

import pytest

from parity.browser import Probe, chromium, hosted
from training.data_folder import MISSING, data_folder


@pytest.fixture(scope="session")
def data():
    return data_folder() or pytest.skip(MISSING)


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def address():
    with hosted() as served:
        yield served


@pytest.fixture(scope="session")
def probe(browser, address):
    with browser.new_context() as context:
        yield Probe(context.new_page(), address)
