"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

from beelens.core.errors import InputError
from beelens.core.messages import Message

Cell = str | int | float | None
# A header may follow a title and a few notes.
HEADER_LINES = 20
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "\N{EN DASH}", "\N{EM DASH}"}
TOTALS = {"mean", "average", "avg", "median", "sd", "stdev", "min", "max", "total", "sum", "count"}
COLONY_COLUMNS = ("colony", "hive", "sample")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def decode(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(Message("core.not-utf8")) from error


def parse_number(text: str, line: int) -> float:
    """NaN for an empty cell. A comma is a decimal comma."""
    text = text.strip().removeprefix("'").removesuffix("°").replace("\N{MINUS SIGN}", "-")
    if text.lower() in MISSING:
        return math.nan
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?", text):
        raise InputError(Message("core.not-a-number", line=line, text=text[:40]))
    return float(text.replace(",", "."))


def _unguarded(text: str) -> str:
    return text[1:] if text[:1] == "'" and text[1:].startswith(FORMULA_STARTS) else text


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    # The headings and the cells as they were written.
    headings: Sequence[str]
    written: Sequence[str]

    def text(self, column: str) -> str:
        # A pasted name would otherwise make a second colony that looks like the first.
        return _unguarded(self.cells.get(column, "").replace("\N{NO-BREAK SPACE}", " ").strip())

    def others(self, known: Collection[str]) -> dict[str, str]:
        """By heading, the cells of all columns but the `known`. One without a heading gets `#n`."""
        cells = enumerate(zip_longest(self.headings, self.written, fillvalue=""), 1)
        return {
            _unguarded(heading) or f"#{number}": _unguarded(cell)
            for number, (heading, cell) in cells
            if (heading or cell.strip()) and normal(heading) not in known
        }

    def number(self, column: str) -> float:
        return parse_number(self.cells.get(column, ""), self.line)


@lru_cache(1024)
def normal(heading: str) -> str:
    """Lower case, without units in brackets, spaces or punctuation."""
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[\W_]", "", heading.lower())


def read(data: bytes, is_header: Callable[[list[str]], bool]) -> list[Row] | None:
    """The rows under the first line that `is_header` accepts, or None if there is none."""
    lines = io.StringIO(decode(data), newline="").readlines()
    try:
        for start, line in enumerate(lines[:HEADER_LINES]):
            delimiter = max(",;\t|", key=line.count)
            reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
            headings = next(reader)
            if is_header([*map(normal, headings)]):
                return _rows(headings, ((start + reader.line_num, cells) for cells in reader))
    except csv.Error as error:
        raise InputError(Message("core.not-a-table", error=str(error))) from error
    return None


def _rows(headings: list[str], lines: Iterable[tuple[int, list[str]]]) -> list[Row]:
    header = [*map(normal, headings)]
    named = [column for column in header if column]
    if repeated := [column for column in named if named.count(column) > 1]:
        raise InputError(Message("core.repeated-column", name=repeated[0]))
    rows = []
    for line, cells in lines:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(Message("core.too-many-values", line=line))
        filled = any(cell.strip().lower() not in MISSING | {"```"} for cell in cells)
        if filled and any(normal(cell) != name for cell, name in zip(cells, header, strict=False)):
            rows.append(Row(line, dict(zip(header, cells, strict=False)), headings, cells))
    return _without_totals(rows)


def _without_totals(rows: list[Row]) -> list[Row]:
    """Spreadsheets add rows labelled Mean or Max. A colony may be called that too, in many rows."""
    labels = [
        next(((c, t.strip(" :.").lower()) for c, t in row.cells.items() if t.strip()), ("", ""))
        for row in rows
    ]
    counts = Counter(labels)
    return [
        row
        for row, (column, label) in zip(rows, labels, strict=True)
        if label not in TOTALS or (column in COLONY_COLUMNS and counts[column, label] > 1)
    ]


def _cell(value: Cell) -> str:
    if isinstance(value, str):
        # A spreadsheet would run a user's text that starts like a formula.
        return "'" + value if value.startswith(FORMULA_STARTS) else value
    return "" if value is None or math.isnan(value) else f"{value:.10g}"


def write(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, header))
    writer.writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue().encode(errors="replace")
