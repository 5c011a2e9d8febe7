"""A recording's result in plain sentences. They say what was seen, and not what it means."""

from collections import defaultdict
from functools import reduce

import numpy as np

from beelens.core.messages import Message
from beelens.entrance import minutes, visibility
from beelens.entrance.tally import Traffic

WHAT_TO_CHANGE = {
    minutes.UNOBSERVED: Message("entrance.unobserved"),
    minutes.SLOW: Message("entrance.slow", fps=minutes.MIN_FPS),
    minutes.SMALL: Message("entrance.small", length=minutes.MIN_LENGTH),
    minutes.NO_ENTRANCE: Message("entrance.no-entrance"),
    minutes.LOST: Message("entrance.lost"),
    visibility.DARK: Message("entrance.dark"),
    visibility.FOGGED: Message("entrance.fogged"),
    visibility.BLOCKED: Message("entrance.blocked"),
    visibility.UNRECOGNISED: Message("entrance.unrecognised"),
}
# Under so many frames a second, the rate is most of what widens a range.
FAIR_FPS = 20
# A count is called rough if its range is wider than the count, by so many bees.
ROUGH = 10


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def clock(seconds: float) -> str:
    hours, rest = divmod(int(seconds), 3600)
    return f"{hours}:{rest // 60:02}:{rest % 60:02}" if hours else f"{rest // 60}:{rest % 60:02}"


def _span(seconds: float) -> Message:
    if round(seconds) < 120:
        return Message("entrance.seconds", count=max(1, round(seconds)))
    return Message("entrance.minutes", count=round(seconds / 60))


def answer(traffic: Traffic) -> Message:
    ins, outs = traffic.range("in"), traffic.range("out")
    if not ins or not outs:
        return Message("entrance.no-count")
    span = _span(sum(minute.seconds for minute in traffic.minutes if not minute.gap))
    said = [
        Message("entrance.count", span=span, count=traffic.entered or 0, left=traffic.left or 0)
    ]
    if ins[1] or outs[1]:
        ends = {"in_low": ins[0], "in_high": ins[1], "out_low": outs[0], "out_high": outs[1]}
        said.append(Message("entrance.range", **ends))
    if pollen := traffic.total("pollen"):
        said.append(Message("entrance.pollen", count=pollen))
    return reduce(lambda a, b: Message("entrance.sentences", first=a, second=b), said)


def guessed_box(traffic: Traffic) -> list[int] | None:
    """The best guess at the entrance, as `--entrance` takes it."""
    if traffic.guess is None:
        return None
    corners = traffic.guess.clip(0, traffic.source.size).round()
    return [int(value) for value in (*corners.min(0), *np.ptp(corners, axis=0).clip(1))]


def _gaps(traffic: Traffic) -> list[Message]:
    seconds: dict[str, float] = defaultdict(float)
    for start, end, reason in traffic.hidden:
        seconds[reason] += end - start
    # A camera's first second is often washed out, which is not worth a word.
    if traffic.entered is not None:
        seconds = defaultdict(float, {k: v for k, v in seconds.items() if v >= visibility.GLIMPSE})
    for minute in traffic.minutes:
        if minute.gap and minute.gap not in visibility.REASONS:
            seconds[minute.gap] += minute.seconds or min(60, traffic.end - minute.start)
    return [
        Message("entrance.gap", span=_span(lost), why=WHAT_TO_CHANGE[reason])
        for reason, lost in seconds.items()
    ]


def advice(traffic: Traffic) -> list[Message]:
    notes = _gaps(traffic)
    if any(minute.gap == minutes.NO_ENTRANCE for minute in traffic.minutes):
        box = dict(zip(("x", "y", "width", "height"), guessed_box(traffic) or (), strict=False))
        picture = "entrance.jpg" if traffic.source.model else "report.html"
        notes.append(
            Message("entrance.guess" if box else "entrance.no-guess", picture=picture, **box)
        )
    if (ins := traffic.range("in")) and (outs := traffic.range("out")):
        width = ins[1] - ins[0] + outs[1] - outs[0]
        if traffic.fps and traffic.fps < FAIR_FPS:
            notes.append(Message("entrance.few-frames", fps=round(traffic.fps)))
        elif width > (traffic.entered or 0) + (traffic.left or 0) + ROUGH:
            notes.append(Message("entrance.rough"))
    if surges := [minute for minute in traffic.minutes if minute.surge]:
        span, first = Message("entrance.minutes", count=len(surges)), surges[0]
        notes.append(
            Message("entrance.surge", span=span, time=clock(first.start), direction=first.surge)
        )
    return notes
