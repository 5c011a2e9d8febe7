"""What the app's review of flower visits shows, and the edits that it asks for.

A `run` is the id of a loaded scan, with its camera, its review, and whether it is the first.
"""

import json
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

import numpy as np

from beelens.browser.records import Json
from beelens.core.errors import InputError
from beelens.flowers import edits, flower_map, scan
from beelens.flowers.analysis import LOOKALIKE, Analysis, Scan, analyse
from beelens.flowers.formats import flower_run
from beelens.flowers.hours import by_hour
from beelens.flowers.recall import STRETCH, recall
from beelens.flowers.review import UNDECIDED, Check, Review, Visit

scans: dict[str, Scan] = {}
PROBLEMS_LISTED = 50


def load(run: str, record: bytes, parts: list[bytes]) -> None:
    recording = flower_run.to_recording(json.loads(record))
    scans[run] = Scan(recording, [flower_run.to_part(json.loads(part)) for part in parts])
    _analysed.cache_clear()


# An edit starts from the analysis that was last shown.
@lru_cache(1)
def _analysed(text: str) -> Analysis:
    run = json.loads(text)
    decided, checks = run["review"]["decided"], run["review"]["checks"]
    review = Review([Visit(**visit) for visit in decided], [Check(**check) for check in checks])
    return analyse(scans[run["id"]], flower_run.to_camera(run["camera"]), review, run["first"])


def analysis_of(run: Json) -> Analysis:
    return _analysed(json.dumps(run, sort_keys=True))


def _when(analysis: Analysis, frame: int) -> str:
    timeline = analysis.timeline
    plain = f"{timeline.elapsed[frame]:g} s" if timeline.timed else f"frame {frame}"
    return timeline.clock(frame)[11:] or plain


def _visits(analysis: Analysis) -> list[Json]:
    """Those to review first, the most doubtful at the top."""
    sightings, firsts = analysis.scan.sightings, np.array([p.first for p in analysis.scan.parts])
    sheets = firsts[np.searchsorted(firsts, sightings.frame, "right") - 1]
    crops = np.column_stack([sightings.frame, sheets, sightings.crop])
    return [
        {key: value for key, value in vars(visit).items() if key != "seen"}
        | {
            "key": visit.key,
            "when": _when(analysis, visit.first),
            "seconds": analysis.duration(visit),
            "lookalike": LOOKALIKE in visit.reason,
            "crops": crops[list(visit.seen)],
        }
        for visit in sorted(analysis.visits, key=lambda v: (v.status not in UNDECIDED, -v.doubt))
    ]


def _unobserved(analysis: Analysis) -> list[tuple[int, int]]:
    """Spans of frames. Missing footage is a span of none."""
    spans: list[tuple[int, int]] = []
    first = 0
    for observed, frames in groupby(analysis.scan.observed.tolist()):
        stop = first + len(list(frames))
        spans, first = spans + [(first, stop)] * (not observed), stop
    gaps = np.flatnonzero(analysis.timeline.gap_after[:-1]) + 1
    return spans + [(frame, frame) for frame in gaps.tolist()]


def hours(runs: list[Json]) -> list[Json]:
    return [vars(hour) | {"rate": hour.rate} for hour in by_hour(map(analysis_of, runs))]


def view(run: Json) -> Json:
    analysis = analysis_of(run)
    last = analysis.recording.frames - 1
    return {
        "answer": analysis.answer,
        "notes": analysis.notes,
        "problems": list(analysis.scan.problems.items())[:PROBLEMS_LISTED],
        "flowers": analysis.camera.names,
        "visits": _visits(analysis),
        "unobserved": _unobserved(analysis),
        "ticks": [_when(analysis, last * step // 2) for step in range(3)],
        "hours": hours([run]),
        "recall": vars(recall(analysis)) | {"stretch": STRETCH},
        "marks": flower_map.marks(analysis),
        "length": analysis.scan.length,
        "sheet": {"crop": scan.CROP, "columns": scan.SHEET_COLUMNS},
    }


def _edited(analysis: Analysis, visit: Visit, action: str, frame: int, text: str) -> Review:
    match action:
        case "confirmed" | "not a bee" | "no visit":
            return edits.decide(analysis, [visit], action)
        case "species":
            return edits.name_species(analysis, visit, text)
        case "split":
            return edits.split(analysis, visit, frame)
        case "merge":
            return edits.merge(analysis, visit)
        case "arrives":
            return edits.set_ends(analysis, visit, frame, visit.last)
        case "leaves":
            return edits.set_ends(analysis, visit, visit.first, frame)
    raise ValueError(action)


def edit(run: Json, action: str, key: str, frame: int, text: str = "", at: Json = None) -> Json:
    """The new review, and the key of the visit that came of the edit."""
    analysis = analysis_of(run)
    if action == "add":
        review = edits.add(analysis, frame, *at)
    elif action in ("empty", "missed"):
        review = edits.check(analysis, frame, action == "missed")
    elif action == "lookalikes":
        alike = [visit for visit in analysis.visits if LOOKALIKE in visit.reason]
        review = edits.decide(analysis, alike, "not a bee")
    elif visit := next((visit for visit in analysis.visits if visit.key == key), None):
        review = _edited(analysis, visit, action, frame, text)
    else:
        raise InputError("choose a visit first")
    fresh = [visit for visit in review.decided if visit not in analysis.review.decided]
    stored = replace(review, decided=[replace(visit, flower="") for visit in review.decided])
    return {"review": stored, "key": fresh[0].key if fresh else key}
