"""Fixtures that the tests and the parity suite share."""

import pytest

from parity import other_browsers
from parity.browser import Probe, chromium, hosted
from training.data_folder import MISSING, data_folder


def pytest_addoption(parser):
    parser.addoption("--other-browser", choices=other_browsers.DRIVERS, help="instead of Chromium")


def pytest_collection_modifyitems(config, items):
    """Chromium runs all but the tests of a `tab`. Another browser runs those, and the probe's."""

    def wanted(item):
        needs = set(item.fixturenames)
        if config.option.other_browser:
            return "browser" not in needs and needs & {"probe", "tab"}
        return "tab" not in needs

    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)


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


@pytest.fixture
def tab(pytestconfig):
    with other_browsers.opened(pytestconfig.option.other_browser) as opened:
        yield opened


@pytest.fixture(scope="session")
def probe(request, address):
    if other := request.config.option.other_browser:
        with other_browsers.opened(other) as opened:
            yield Probe(opened, address)
    else:
        with request.getfixturevalue("browser").new_context() as context:
            yield Probe(context.new_page(), address)
