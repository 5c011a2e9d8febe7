"""The shell of every report: a page that stands alone, and its tables. Styles are `report.css`."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files


class Markup(str):
    """A cell that is HTML already. Any other is escaped."""


def _text(cell: str) -> str:
    return cell if isinstance(cell, Markup) else escape(cell)


def table(label: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The first cell of each row is its heading."""
    head = "".join(f'<th scope="col">{escape(heading)}</th>' for heading in headings)
    body = "".join(
        f'<tr><th scope="row">{first}</th>{"".join(f"<td>{cell}</td>" for cell in rest)}</tr>'
        for first, *rest in (map(_text, row) for row in rows)
    )
    return (
        f'<div class="table" role="region" aria-label="{escape(label)}" tabindex="0"><table>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def verdict(answer: str, notes: Iterable[str]) -> str:
    """How every report begins."""
    return f'<p class="answer">{escape(answer)}</p>' + "".join(
        f'<p class="note">{escape(note)}</p>' for note in notes
    )


def document(title: str, body: str) -> bytes:
    style = files("beelens.core").joinpath("report.css").read_text("utf-8")
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{style}</style></head>"
        f'<body class="standalone"><main>{body}</main></body></html>'
    ).encode(errors="replace")
