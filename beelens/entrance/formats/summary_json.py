"""`summary.json`: a recording's totals and minutes, and what made them."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.entrance import words
from beelens.entrance.formats import zones_json
from beelens.entrance.minutes import RANGES, Minute
from beelens.entrance.surges import Day
from beelens.entrance.tally import Traffic

FORMAT = 1
# The names that differ from those of `Minute`'s fields.
_NAMES = {"entered": "in", "left": "out", "pollen": "pollen_in"}
_TOTALS = ("entered", "left", "net", "pollen", "drones", *RANGES)


def _rounded(value: Any) -> Any:
    return round(value, 3) if isinstance(value, float) else value


def _minutes(minutes: Sequence[Minute]) -> list[dict[str, Any]]:
    return [{_NAMES.get(k, k): _rounded(v) for k, v in vars(m).items()} for m in minutes]


def _dumps(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, indent=1, allow_nan=False).encode() + b"\n"


def write(traffic: Traffic, problem: str = "", notes: Sequence[str] = ()) -> bytes:
    """`problem` says why the video ended early."""
    source, layout = traffic.source, zones_json.fields(traffic.layout)
    crossed = Counter((event.zone, event.direction) for event in traffic.events)
    for zone in layout["zones"]:
        zone |= {way: crossed[zone["name"], way] for way in ("in", "out")}
    return _dumps(
        {
            "format": FORMAT,
            "file": source.file,
            **{_NAMES.get(name, name): traffic.total(name) for name in _TOTALS},
            "answer": words.answer(traffic),
            "notes": [*notes, *words.advice(traffic)],
            "problem": problem,
            "model": source.model or None,
            "model_sha256": source.sha256 or None,
            "started": source.started,
            "duration": _rounded(source.duration),
            "end": _rounded(traffic.end),
            "fps": _rounded(traffic.fps),
            "size": source.size,
            "bee_length": _rounded(traffic.length),
            "tracks": len(traffic.tracks),
            "entrance_proposed": traffic.proposed,
            "entrance_guess": words.guessed_box(traffic) if traffic.proposed else None,
            **layout,
            "unobserved": [
                {name: _rounded(value) for name, value in span._asdict().items()}
                for span in traffic.hidden
            ],
            "minutes": _minutes(traffic.minutes),
        }
    )


def read(data: bytes) -> Day:
    fields = {name: field for field, name in _NAMES.items()}
    try:
        held = json.loads(data)
        minutes = [Minute(**{fields.get(k, k): v for k, v in m.items()}) for m in held["minutes"]]
        day = Day(held["file"], held["started"], minutes)
        day.clock()
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(Message("entrance.not-a-summary")) from error
    return day


@dataclass(frozen=True)
class Summary:
    """The gist of a summary that `write` made."""

    day: Day
    entered: int | None
    left: int | None
    answer: str
    notes: list[str]
    problem: str

    @classmethod
    def of(cls, data: bytes) -> "Summary":
        day, held = read(data), json.loads(data)
        return cls(day, *(held[name] for name in ("in", "out", "answer", "notes", "problem")))


def join(summaries: Sequence[bytes], days: Sequence[Day]) -> bytes:
    """The summary of several recordings. `days` are the same ones, with their surges marked."""
    parts = [
        json.loads(summary) | {"minutes": _minutes(day.minutes)}
        for summary, day in zip(summaries, days, strict=True)
    ]
    totals = {}
    for name in (_NAMES.get(name, name) for name in _TOTALS):
        counts = [part[name] for part in parts if part[name] is not None]
        totals[name] = sum(counts) if counts else None
    model = {name: parts[0][name] for name in ("model", "model_sha256")}
    return _dumps({"format": FORMAT, **totals, **model, "recordings": parts})
