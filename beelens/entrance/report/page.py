"""Pages that stand alone: one recording's report, and a season's."""

from collections.abc import Mapping, Sequence
from html import escape
from urllib.parse import quote

import numpy as np

from beelens.core import html
from beelens.core.geometry import Floats
from beelens.entrance import overlay, words
from beelens.entrance.formats.summary_json import Summary
from beelens.entrance.report import charts
from beelens.entrance.surges import Day
from beelens.entrance.tally import Traffic


def _page(title: str, *parts: str) -> bytes:
    return html.document(
        title, f'<div class="report"><h2>{escape(title)}</h2>{"".join(parts)}</div>'
    )


def _number(value: float | None, digits: int = 0) -> str:
    return "" if value is None else f"{value:.{digits}f}"


def _count(count: int | None, low: int | None, high: int | None) -> str:
    return _number(count) + ("" if low == high else f" ({low} to {high})")


def recording(
    traffic: Traffic,
    problem: str = "",
    picture: bytes | None = None,
    drift: Floats | None = None,
    notes: Sequence[str] = (),
) -> bytes:
    """`picture` is a frame as JPEG, and `drift` as `overlay.of_traffic` takes it."""
    notes = [
        *([f"{problem[0].upper()}{problem[1:]}."] if problem else []),
        *notes,
        *words.advice(traffic),
    ]
    drawn = [charts.traffic(traffic), charts.heat_map(traffic)]
    if traffic.source.model:
        drawn.append(charts.rose(np.array([track.heading for track in traffic.tracks])))
    rows = (
        (
            *(words.clock(m.start), _number(m.seconds)),
            *(_count(m.entered, m.in_low, m.in_high), _count(m.left, m.out_low, m.out_high)),
            *(_number(m.net), _number(m.present, 1), _number(m.still, 1), m.gap),
        )
        for m in traffic.minutes
    )
    header = "Minute", "Seconds seen", "In", "Out", "Net", "In view", "Standing still", "Gap"
    return _page(
        traffic.source.file,
        html.verdict(words.answer(traffic), notes),
        charts.frame(traffic, picture, overlay.of_traffic(traffic, drift)),
        f'<div class="charts">{"".join(drawn)}</div>',
        html.table("Minutes", header, rows),
        f"<footer>Model: {escape(traffic.source.model or 'another detector')}</footer>",
    )


def season(
    summaries: Sequence[Summary], links: Sequence[str], hives: Mapping[str, Sequence[Day]]
) -> bytes:
    drawn = (
        f"<section><h3>{escape(name)}</h3>{charts.days(days)}</section>"
        for name, days in hives.items()
    )
    rows = (
        (
            html.Markup(
                f'<a href="{quote(link, errors="replace")}">{escape(summary.day.name)}</a>'
            ),
            summary.day.started or "",
            summary.answer,
            str(sum(bool(minute.surge) for minute in summary.day.minutes)),
        )
        for summary, link in zip(summaries, links, strict=True)
    )
    table = html.table("Videos", ("Video", "Began", "Traffic", "Minutes of surge"), rows)
    return _page("Hive traffic", f'<div class="charts">{"".join(drawn)}</div>', table)
