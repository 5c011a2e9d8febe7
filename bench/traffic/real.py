"""The real videos, beside model-labelled logs of their passages and outlines of their openings."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import av
import numpy as np

from beelens import api
from beelens.core.geometry import Floats
from beelens.entrance.chunk import as_points
from beelens.entrance.tally import Traffic
from beelens.entrance.zones import Event, Layout, beyond
from bench.traffic import film

VIDEOS = "evaluate/entrance/videos"
# Seconds by which a passage may lie outside the logged stay at the entrance.
SLACK = 0.5
# In shadows.h264 the pale sheet begins at this row. There a bee's darkest pixels are under this
# share of the sheet's grey, and a shadow's over it: of 150 tracks, none lay within 0.05 of it.
SHEET, SHADOW = 250, 0.15


def _rows(name: str) -> list[dict[str, str]]:
    lines = Path(__file__).with_name(name).read_text().splitlines()
    return list(csv.DictReader(line for line in lines if not line.startswith("#")))


def opening(video: str) -> Floats:
    (row,) = (row for row in _rows("openings.csv") if row.pop("video") == video)
    return np.array([*row.values()], float).reshape(4, 2)


def logged(video: str) -> list[tuple[str, int, int]]:
    """Each passage's direction, and its first and last frame."""
    rows = _rows(f"{Path(video).stem}.csv")
    return [(row["direction"], int(row["first"]), int(row["last"])) for row in rows]


def totals(video: str) -> tuple[int, int]:
    ways = [way for way, _, _ in logged(video)]
    return ways.count("in"), ways.count("out")


def agreeing(video: str, events: Sequence[Event], fps: float = 30) -> int:
    """How many events are in the video's log."""
    left = list(events)
    for way, first, last in sorted(logged(video), key=lambda passage: passage[2]):
        span = first / fps - SLACK, last / fps + SLACK
        fitting = (e for e in left if e.direction == way and span[0] <= e.time <= span[1])
        if event := next(fitting, None):
            left.remove(event)
    return len(events) - len(left)


def on_opening(video: str, traffic: Traffic) -> bool:
    """Whether the middle of the best guess is within half a bee of the real opening."""
    if traffic.guess is None:
        return False
    middle = as_points(traffic.guess.mean(0, keepdims=True))
    return bool(beyond(opening(video), middle)[0] < (traffic.length or 0) / 2)


def shades(path: Path, recording: api.Recording) -> dict[int, float]:
    """By track over the sheet: its darkest pixels' usual share of the sheet's grey."""
    boxes, shares = defaultdict(list), defaultdict(list)
    for chunk in recording.chunks():
        for at in np.flatnonzero(chunk.seen & (chunk.bees.box[:, 1] > SHEET)):
            box = chunk.bees.box[at].clip(0).round().astype(int)
            boxes[int(chunk.index[chunk.frame[at]])].append((int(chunk.track[at]), box))
    with av.open(str(path)) as video:
        for index, frame in enumerate(video.decode(video=0)):
            grey = frame.to_ndarray(format="gray")
            for track, (x, y, width, height) in boxes[index]:
                dark, pale = np.percentile(grey[y : y + height + 1, x : x + width + 1], (3, 90))
                shares[track].append(dark / pale)
    return {track: float(np.median(own)) for track, own in shares.items()}


def _counts(traffic: Traffic) -> str:
    if traffic.entered is None:
        return f"no count | {traffic.minutes[0].gap}"
    ways = (traffic.entered, traffic.range("in")), (traffic.left, traffic.range("out"))
    return " | ".join(f"{count} ({span[0]} to {span[1]})" for count, span in ways if span)


def _all(data: Path) -> None:
    print("| Video | With no option: in | out | Guess on the opening", end=" ")
    print("| At the opening: in | out | Log | Also in the log |\n" + "|---" * 8 + "|")
    notes = []
    for name, fps in (
        *((name, None) for name in ("white-board.mp4", "hand-held.mp4", "shadows.h264")),
        ("shadows.h264", 90),
        ("hornet.mp4", None),
    ):
        recording = api.count_traffic(data / VIDEOS / name, fps=fps)
        title, own = name + (f" at {fps}" if fps else ""), recording.traffic
        given, log = recording.recount(Layout(opening(name))), " | "
        if name != "hornet.mp4":
            log = f"{totals(name)} | {agreeing(name, given.events, fps or 30)}"
        cells = title, _counts(own), "yes" if on_opening(name, own) else "no", _counts(given), log
        print("|", " | ".join(cells), "|", flush=True)
        if name == "shadows.h264":
            shadows = [share > SHADOW for share in shades(data / VIDEOS / name, recording).values()]
            notes.append(
                f"{title}: {sum(shadows)} shadows among {len(own.tracks)} tracks, "
                f"of which {len(shadows)} cross the sheet"
            )
    for name in ("hazy.mp4", "night.mp4"):
        whole = Layout(np.array([(100.0, 300), (600, 300), (600, 480), (100, 480)]))
        notes.append(
            f"{name}: {_counts(api.count_traffic(data / VIDEOS / name, layout=whole).traffic)}"
        )
    print("", *notes, sep="\n")


def _white_board(data: Path, folder: Path) -> None:
    name = "white-board.mp4"
    with av.open(str(data / VIDEOS / name)) as video:
        frames = list(video.decode(video=0))
    backwards, half = folder / "backwards.mp4", folder / "half.mp4"
    for copy, kept, rate in ((backwards, frames[::-1], 30), (half, frames[::2], 15)):
        if not copy.exists():
            film.save(copy, (frame.to_ndarray(format="rgb24") for frame in kept), rate)
    print("| Video | In | Out | Also in the log |\n" + "|---" * 4 + "|")
    print("| The log | {} | {} | |".format(*totals(name)))
    for title, path in (
        ("As it is", data / VIDEOS / name),
        ("Backwards", backwards),
        ("Half rate", half),
    ):
        traffic = api.count_traffic(path).traffic
        events, other = traffic.events, {"in": "out", "out": "in"}
        if path == backwards:
            events = [
                replace(e, time=traffic.end - e.time, direction=other[e.direction])
                for e in events[::-1]
            ]
        print(f"| {title} | {_counts(traffic)} | {agreeing(name, events)} |", flush=True)


def run(data: Path, folder: Path, white_board: bool) -> None:
    return _white_board(data, folder) if white_board else _all(data)
