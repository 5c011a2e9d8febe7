"""What to draw on a picture or a frame, in its pixels. Hosts only stroke lines and set text."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from beelens.core import plot
from beelens.core.geometry import Floats
from beelens.core.views import Size
from beelens.entrance.bees import Bees
from beelens.entrance.chunk import Chunk, Points, as_points, as_xy
from beelens.entrance.job import Still
from beelens.entrance.ramp import Ramp
from beelens.entrance.tally import Traffic
from beelens.entrance.tracks import runs
from beelens.entrance.words import counted
from beelens.entrance.zones import Layout

# Okabe and Ito's colours, which stay apart for the colour-blind.
BEE, RAMP, ENTRANCE, ZONE, TEXT = "#f0e442", "#56b4e9", "#e69f00", "#cc79a7", "#ffffff"
TRACKS = (BEE, RAMP, ENTRANCE, ZONE, "#009e73", "#d55e00", "#0072b2")
# How long a trail is, and how long a passage stays marked.
TRAIL_SECONDS, EVENT_SECONDS = 1.0, 0.8
SECTORS = 12
# The tracks in the picture of a recording: so many, coloured by their passage.
SAMPLE_TRACKS, WAY_COLOURS = 24, {"in": "#009e73", "out": "#0072b2", "": BEE}
# From the stinger at 0 to the head at 1.
_ARROW = np.array([0, 1, 0.75 + 0.14j, 1, 0.75 - 0.14j])
_BOX = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])


@dataclass(frozen=True)
class Stroke:
    points: list[list[float]]
    colour: str
    width: float


@dataclass(frozen=True)
class Label:
    """Placed by its top left corner."""

    x: float
    y: float
    text: str
    colour: str
    size: float


@dataclass(frozen=True)
class Drawing:
    strokes: list[Stroke]
    labels: list[Label]


def _pen(size: Size) -> float:
    return max(2, max(size) / 450)


def _stroke(points: Points, colour: str, width: float) -> Stroke:
    return Stroke(as_xy(points).round(1).tolist(), colour, width)


def _outline(corners: Points, colour: str, width: float) -> Stroke:
    return _stroke(np.append(corners, corners[0]), colour, width)


def _arrows(bees: Bees) -> Points:
    """[n, 5]. A bee without a pose gets her box."""
    stinger, head = as_points(bees.stinger)[:, None], as_points(bees.head)[:, None]
    boxes = as_points(bees.box[:, None, :2] + _BOX * bees.box[:, None, 2:])
    return np.where(np.isnan(head), boxes, stinger + _ARROW * (head - stinger))


def _ramp(corners: Points, pen: float) -> list[Stroke]:
    return [_outline(corners, RAMP, pen / 2), _stroke(corners[:2], RAMP, pen)]


def of_still(bees: Bees, ramp: Ramp | None, size: Size) -> Drawing:
    pen = _pen(size)
    strokes = _ramp(as_points(ramp.corners), pen) if ramp else []
    strokes += [_stroke(arrow, BEE, pen) for arrow in _arrows(bees)]
    text = counted(len(bees), "bee") + ("" if ramp else ", no ramp found")
    return Drawing(strokes, [Label(4 * pen, 4 * pen, text, TEXT, 10 * pen)])


def rose_petals(headings: Floats) -> list[tuple[int, Floats]]:
    """Each sector's count, and its outline [n, 2] in a circle of radius 1. Areas go by counts."""
    sectors = (headings[~np.isnan(headings)] * SECTORS / 360).round().astype(np.intp) % SECTORS
    counts, petals = np.bincount(sectors), []
    for sector in np.flatnonzero(counts):
        angles = (sector + np.linspace(-0.46, 0.46, 5)) * math.tau / SECTORS
        rim = (
            np.column_stack([np.sin(angles), -np.cos(angles)])
            * (counts[sector] / counts.max()) ** 0.5
        )
        petals.append((int(counts[sector]), np.vstack([(0, 0), rim, (0, 0)])))
    return petals


def with_rose(drawing: Drawing, still: Still) -> Drawing:
    """With the rose of headings under the count."""
    pen = _pen(still.size)
    radius, centre = 22 * pen, complex(26, 40) * pen
    shapes = [(np.exp(1j * np.linspace(0, math.tau, 37)), TEXT)]
    shapes += [(as_points(outline), BEE) for _, outline in rose_petals(still.bees.heading)]
    strokes = [_stroke(centre + radius * shape, "#000000", 1.5 * pen) for shape, _ in shapes]
    strokes += [_stroke(centre + radius * shape, colour, pen / 2) for shape, colour in shapes]
    return Drawing(drawing.strokes + strokes, drawing.labels)


def _layout(layout: Layout, name: str, turn: complex, shift: complex, pen: float) -> Drawing:
    """`name` is the entrance's."""

    def here(points: Floats) -> Points:
        return (as_points(points) - shift) / turn

    strokes = [] if layout.ramp is None else _ramp(here(layout.ramp), pen)
    named = [(zone.name, zone.points, ZONE) for zone in layout.zones]
    named += [] if layout.entrance is None else [(name, layout.entrance, ENTRANCE)]
    labels = []
    for text, points, colour in named:
        strokes.append(_outline(here(points), colour, pen))
        x, y = strokes[-1].points[0]
        labels.append(Label(x + pen, y + pen, text, colour, 6 * pen))
    return Drawing(strokes, labels)


def _rulers(size: Size, pen: float) -> Drawing:
    """Pixels along the top and the left, to read a box from."""
    drawing = Drawing([], [])
    for side, way in zip(size, (1, 1j), strict=True):
        for value, text in plot.ticks((1, side * 0.95), max(size) / 12):
            ends = value * way + np.array([0, 3 * pen * (1 + 1j - way)])
            drawing.strokes.append(_stroke(ends, TEXT, pen / 2))
            drawing.labels.append(Label(ends[1].real, ends[1].imag, text, TEXT, 6 * pen))
    return drawing


def of_traffic(traffic: Traffic, drift: Floats | None = None) -> Drawing:
    """The entrance or the best guess at it, and some of the tracks. `drift` takes the pixels of the
    frame to steady ones, if it is not the one at `picture_time`."""
    drift = traffic.picture_drift if drift is None else drift
    pen, (turn, _, shift) = _pen(traffic.source.size), as_points(drift.T).tolist()
    ways = {event.track: event.direction for event in traffic.events if not event.zone}
    travelled = {track: abs(path - path[0]).max() for track, path in traffic.paths.items()}
    shown = sorted(travelled, key=lambda track: (track not in ways, -travelled[track]))
    strokes = []
    for track in shown[:SAMPLE_TRACKS]:
        path, colour = (traffic.paths[track] - shift) / turn, WAY_COLOURS[ways.get(track, "")]
        ring = path[-1] + 2 * pen * np.exp(1j * np.linspace(0, math.tau, 9))
        strokes += [_stroke(path, colour, pen * 0.7), _stroke(ring, colour, pen * 0.7)]
    sure = traffic.layout.entrance is not None
    layout = replace(traffic.layout, entrance=traffic.guess, ramp=None)
    parts = [_layout(layout, "entrance" if sure else "entrance?", turn, shift, 1.5 * pen)]
    parts += [] if sure else [_rulers(traffic.source.size, pen)]
    return Drawing(
        strokes + [stroke for part in parts for stroke in part.strokes],
        [label for part in parts for label in part.labels],
    )


class Painter:
    def __init__(self, traffic: Traffic) -> None:
        self._traffic, self._pen = traffic, _pen(traffic.source.size)
        self._times = [event.time for event in traffic.events]
        self._passages = [
            [event.time for event in traffic.events if event.direction == way and not event.zone]
            for way in ("in", "out")
        ]

    def _trails(self, time: float, chunks: Sequence[Chunk]) -> Iterator[tuple[int, Points]]:
        """In steady pixels."""
        tracks, places = [], []
        for chunk in sorted(chunks, key=lambda chunk: chunk.start):
            recent = ((chunk.time > time - TRAIL_SECONDS) & (chunk.time <= time))[chunk.frame]
            tracks.append(chunk.track[recent])
            places.append(chunk.places[recent])
        track, place = np.concatenate(tracks), np.concatenate(places)
        order = np.argsort(track, kind="stable")
        for first, last in zip(*runs(track[order]), strict=True) if len(track) else ():
            yield int(track[order[first]]), place[order[first : last + 1]]

    def at(self, time: float, chunks: Sequence[Chunk]) -> Drawing:
        """`chunks` are the one that holds `time`, and for whole trails the one before it."""
        pen, minutes = self._pen, self._traffic.minutes
        chunk = min(chunks, key=lambda c: max(c.start - time, time - c.end), default=None)
        if not chunk or abs(chunk.time[frame := chunk.frame_at(time)] - time) > TRAIL_SECONDS:
            return Drawing([], [Label(4 * pen, 4 * pen, "not observed", TEXT, 10 * pen)])
        time, (turn, shift) = float(chunk.time[frame]), chunk.drift[frame].tolist()
        drawing, now = (
            _layout(self._traffic.layout, "entrance", turn, shift, 1.5 * pen),
            chunk.frame == frame,
        )
        recent = slice(*(bisect_right(self._times, t) for t in (time - EVENT_SECONDS, time)))
        passing = {event.track: event for event in self._traffic.events[recent]}
        for track, steady in self._trails(time, chunks):
            trail, colour = (steady - shift) / turn, TRACKS[track % len(TRACKS)]
            drawing.strokes.append(_stroke(trail, colour, pen / 2))
            if event := passing.get(track):
                says = f"{event.direction} {event.zone} {event.kind.replace('worker', '')}".split()
                x, y = drawing.strokes[-1].points[-1]
                drawing.labels.append(Label(x, y, " ".join(says), TEXT, 9 * pen))
        for track, arrow in zip(chunk.track[now].tolist(), _arrows(chunk.bees[now]), strict=True):
            drawing.strokes.append(_stroke(arrow, TRACKS[track % len(TRACKS)], pen))
        entered, left = (bisect_right(times, time) for times in self._passages)
        gap = minutes[int(time // 60)].gap if time // 60 < len(minutes) else ""
        gap = next((why for start, end, why in self._traffic.hidden if start < time < end), gap)
        text = f"no count: {gap}" if gap else f"in {entered}   out {left}"
        drawing.labels.append(Label(4 * pen, 4 * pen, text, TEXT, 10 * pen))
        return drawing
