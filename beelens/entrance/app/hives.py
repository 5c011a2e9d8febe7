"""Carrying a hive's entrance over to its other recordings."""

from contextlib import suppress
from dataclasses import dataclass

from beelens.browser.bridge import Report
from beelens.browser.host import BrowserHost
from beelens.core.errors import InputError
from beelens.core.geometry import Floats
from beelens.core.views import Size
from beelens.entrance.app.stored import Asking, Sight, Stored, picture_drift
from beelens.entrance.formats import zones_json
from beelens.entrance.zones import Layout


@dataclass(frozen=True)
class Confirmed:
    """A layout that the user has confirmed, with the size and drift of the frame it was seen on."""

    id: str
    layout: Layout
    size: Size
    drift: Floats


def check(layout: Layout, size: Size) -> None:
    """Refuses what could not be counted at, before it is stored."""
    zones_json.read(zones_json.write(layout)).check(size)


async def carry(
    host: BrowserHost, report: Report[Asking], recording: Stored, confirmed: list[Confirmed]
) -> Layout | None:
    """The first of them that is found again in the recording. Their pictures' paths are the ids."""
    size, drift = recording["source"].size, await picture_drift(report, recording)
    now = await Sight.of(host, recording["id"], size, drift)
    for one in confirmed:
        affine = (await Sight.of(host, one.id, one.size, one.drift)).onto(now)
        if affine is not None:
            with suppress(InputError):
                moved = one.layout.moved(affine)
                moved.check(size)
                return moved
    return None
