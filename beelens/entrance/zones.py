"""The lines and areas that bees are counted at, in steady pixels."""

from dataclasses import dataclass

import numpy as np

from beelens.core.errors import InputError
from beelens.core.geometry import Floats, inside, transform
from beelens.core.messages import Message
from beelens.core.views import Size
from beelens.entrance.chunk import Chunk, Points, as_points, as_xy

# Bee lengths. A bee has changed sides once her centre is this far over: well beyond the jitter of
# a box and the sway of a standing bee.
MARGIN = 0.25


@dataclass(frozen=True)
class Zone:
    """Two points [2, 2] are a line, whose inside is to the right when going from the first to the
    second. More are an area."""

    name: str
    points: Floats


@dataclass(frozen=True)
class Layout:
    # [n, 2]: the area in which bees vanish into the hive. Without it, one is proposed.
    entrance: Floats | None = None
    # [4, 2], as `Ramp.corners`. Without it, the one that was found is used.
    ramp: Floats | None = None
    zones: tuple[Zone, ...] = ()

    def check(self, size: Size) -> None:
        """Refuses an entrance that lies outside a picture of that size."""
        if self.entrance is None:
            return
        corners = as_points(self.entrance)
        rim = as_xy(np.linspace(corners, np.roll(corners, -1), 200, dtype=complex).ravel())
        shown = ((rim > 0) & (rim < size)).all(1).any()
        if not shown and not inside(self.entrance, np.array([size]) / 2)[0]:
            raise InputError(Message("entrance.outside", width=size[0], height=size[1]))

    def moved(self, affine: Floats) -> "Layout":
        entrance, ramp = (
            p if p is None else transform(affine, p) for p in (self.entrance, self.ramp)
        )
        zones = tuple(Zone(zone.name, transform(affine, zone.points)) for zone in self.zones)
        return Layout(entrance, ramp, zones)


@dataclass(frozen=True, slots=True)
class Event:
    time: float
    track: int
    # "in" or "out".
    direction: str
    # "pollen", or empty.
    kind: str = ""
    # Empty for the entrance.
    zone: str = ""


def beyond(outline: Floats, places: Points) -> Floats:
    """How far each place is outside a line or area. Negative inside it."""
    corners, flat = as_points(outline), places.ravel()
    edges = np.roll(corners, -1) - corners
    edges[edges == 0] = 1e-9
    along = (flat - corners[:, None]) / edges[:, None]
    if len(corners) == 2:
        return np.asarray(-along[0].imag * abs(edges[0])).reshape(places.shape)
    far = (abs(along - along.real.clip(0, 1)) * abs(edges)[:, None]).min(0)
    return np.asarray(np.where(inside(outline, as_xy(flat)), -far, far)).reshape(places.shape)


class Crossings:
    """The passages over one zone's border. A bee that dithers on it makes none."""

    def __init__(self, zone: Zone) -> None:
        self.zone = zone
        self.events: list[Event] = []
        # By track: where she last was clear of the border, and how far beyond it.
        self._last: dict[int, tuple[complex, float]] = {}

    def _within_ends(self, a: complex, far_a: float, b: complex, far_b: float) -> bool:
        if len(self.zone.points) > 2:
            return True
        start, end = as_points(self.zone.points).tolist()
        met = a + (b - a) * far_a / (far_a - far_b)
        return bool(0 <= ((met - start) / (end - start)).real <= 1)

    def add(self, chunk: Chunk, places: Points) -> None:
        far = beyond(self.zone.points, places)
        clear = np.flatnonzero(abs(far) > MARGIN * chunk.length)
        # Only the first and last of a run on one side matter.
        changes = np.diff(chunk.track[clear] * np.sign(far[clear]), prepend=0, append=0) != 0
        clear = clear[changes[:-1] | changes[1:]]
        present = set(chunk.track.tolist())
        self._last = {track: last for track, last in self._last.items() if track in present}
        columns = chunk.track[clear], chunk.time[chunk.frame[clear]], places[clear], far[clear]
        for track, time, place, now in zip(*(c.tolist() for c in columns), strict=True):
            last = self._last.get(track)
            if last and last[1] * now < 0 and self._within_ends(*last, place, now):
                self.events.append(
                    Event(time, track, "in" if now < 0 else "out", "", self.zone.name)
                )
            self._last[track] = place, now
