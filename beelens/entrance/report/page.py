"""Pages that stand alone: one recording's report, and a season's."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib import resources
from urllib.parse import quote

import numpy as np

from beelens.entrance import words
from beelens.entrance.formats.summary_json import Summary
from beelens.entrance.report import charts
from beelens.entrance.surges import Day
from beelens.entrance.tally import Traffic


def _page(title: str, body: str) -> bytes:
    style = resources.files("beelens.core").joinpath("report.css").read_text("utf-8")
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{escape(title)}</title><style>{style}</style><body class="standalone">'
        f'<main class="report"><h2>{escape(title)}</h2>{body}</main></body></html>'
    ).encode(errors="replace")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f'<th scope="col">{name}</th>' for name in header)
    body = "".join(
        f'<tr><th scope="row">{first}</th>{"".join(f"<td>{cell}</td>" for cell in rest)}</tr>'
        for first, *rest in rows
    )
    return f'<div class="table"><table><thead><tr>{head}</tr></thead>{body}</table></div>'


def _number(value: float | None, digits: int = 0) -> str:
    return "" if value is None else f"{value:.{digits}f}"


def recording(traffic: Traffic, problem: str = "") -> bytes:
    notes = ([f"{problem[0].upper()}{problem[1:]}."] if problem else []) + words.advice(traffic)
    figures = [charts.traffic(traffic), charts.heat_map(traffic)]
    if traffic.source.model:
        figures.append(charts.rose(np.array([track.heading for track in traffic.tracks])))
    rows = (
        (
            words.clock(m.start),
            *(_number(count) for count in (m.seconds, m.entered, m.left, m.net)),
            *(_number(mean, 1) for mean in (m.present, m.still)),
            m.gap,
        )
        for m in traffic.minutes
    )
    header = "Minute", "Seconds seen", "In", "Out", "Net", "In view", "Standing still", "Gap"
    return _page(
        traffic.source.file,
        f'<p class="answer">{escape(words.answer(traffic))}</p>'
        + "".join(f'<p class="note">{escape(note)}</p>' for note in notes)
        + f'<div class="charts">{"".join(figures)}</div>{_table(header, rows)}'
        + f"<footer>Model: {escape(traffic.source.model or 'another detector')}</footer>",
    )


def season(
    summaries: Sequence[Summary], links: Sequence[str], hives: Mapping[str, Sequence[Day]]
) -> bytes:
    figures = (
        f"<section><h3>{escape(name)}</h3>{charts.days(days)}</section>"
        for name, days in hives.items()
    )
    rows = (
        (
            f'<a href="{quote(link, errors="replace")}">{escape(summary.day.name)}</a>',
            escape(summary.day.started or ""),
            escape(summary.answer),
            str(sum(bool(minute.surge) for minute in summary.day.minutes)),
        )
        for summary, link in zip(summaries, links, strict=True)
    )
    table = _table(("Video", "Began", "Traffic", "Minutes of surge"), rows)
    return _page("Hive traffic", f'<div class="charts">{"".join(figures)}</div>{table}')
