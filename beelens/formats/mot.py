"""MOTChallenge text: `frame,id,left,top,width,height,score,...`, with frames counted from 1."""

import itertools
import re
from collections.abc import Iterable, Iterator

import numpy as np

from beelens.entrance.chunk import Chunk
from beelens.errors import InputError
from beelens.formats import table
from beelens.geometry import Floats

# A day at 60 frames a second is 5 million. Crowds at an entrance are a few hundred bees.
MAX_FRAME, MAX_BOXES_IN_FRAME, MAX_PIXEL = 10_000_000, 1000, 100_000
_LAYOUT = "frame, id, left, top, width, height"
# What a header may call the first six columns, without spaces or punctuation.
_HEADINGS = (
    r"frame.*|f",
    r".*id|track.*|object.*",
    r".*left|(bb|box|bbox)?x(min|1|0)?",
    r".*top|(bb|box|bbox)?y(min|1|0)?",
    r".*width|(bb|box|bbox)?w",
    r".*height|(bb|box|bbox)?h",
)
_LINES_AT_ONCE = 20_000


def _cells(line: str) -> list[str]:
    """Commas are decimal ones where something else parts the columns."""
    line = line.strip()
    if match := re.search(r"[;\t|]", line):
        cells = line.split(match[0])
    elif line.startswith('"'):
        cells = [
            quoted or bare for quoted, bare in re.findall(r'(?:^|,) *(?:"(.*?)"|([^,]*))', line)
        ]
    else:
        cells = line.split(",") if "," in line else line.split()
    return [cell.strip(' \t"\N{NO-BREAK SPACE}') for cell in cells]


def _row(line: str, number: int, started: bool) -> list[float] | None:
    """Frame, box and score. None for an empty line, a comment, or a title or header."""
    cells = _cells(line)
    if not any(cells) or cells[0].startswith("#"):
        return None
    if re.match(r"[^\W\d]", cells[0]):
        names = [re.sub(r"\(.*?\)|[\W_]", "", cell.lower()) for cell in cells]
        if len(names) >= 6 and all(map(re.fullmatch, _HEADINGS, names)):
            return None
        if any(name.startswith("frame") for name in names) and sum(map(bool, names)) >= 5:
            raise InputError(f"line {number} names other columns than MOT's: {_LAYOUT}")
        if not started and number <= table.HEADER_LINES:
            return None
    values = [table.parse_number(cell, number) for cell in [cells[0], *cells[2:7]]]
    if len(values) < 5 or np.isnan(values[:5]).any():
        raise InputError(f"line {number} does not begin with MOT's six values: {_LAYOUT}")
    return [*values, np.nan][:6]


def _check(rows: Floats, numbers: Iterable[int]) -> None:
    frame, box = rows[:, 0], rows[:, 1:5]
    faults = {
        f"a frame that is not a whole number from 0 to {MAX_FRAME}": ~(
            (frame % 1 == 0) & (frame >= 0) & (frame <= MAX_FRAME)
        ),
        "a box without width or height": ~(box[:, 2:] > 0).all(1),
        f"a box beyond {MAX_PIXEL} pixels": ~(abs(box) <= MAX_PIXEL).all(1),
    }
    for fault, wrong in faults.items():
        if wrong.any():
            raise InputError(f"line {list(numbers)[wrong.argmax()]} has {fault}")


def read(lines: Iterable[bytes]) -> Iterator[Floats]:
    """Blocks of rows of frame, left, top, width, height and score, which is NaN if not given."""
    lines, first, started = iter(lines), 1, False
    while data := b"".join(itertools.islice(lines, _LINES_AT_ONCE)):
        block = table.decode(data).splitlines()
        numbers = list(range(first, first + len(block)))
        first += len(block)
        try:
            # Most files are plain, and numpy reads those twenty times as fast.
            plain = [line or "," for line in block]
            rows = np.loadtxt(
                plain, delimiter=",", usecols=(0, 2, 3, 4, 5, 6), ndmin=2, comments=None
            )
        except ValueError:
            found: dict[int, list[float]] = {}
            for number, line in zip(numbers, block, strict=True):
                if row := _row(line, number, started or bool(found)):
                    found[number] = row
            numbers, rows = list(found), np.array(list(found.values())).reshape(-1, 6)
        _check(rows, numbers)
        started |= len(rows) > 0
        yield rows


def write(chunk: Chunk, first_frame: int = 1) -> bytes:
    columns = [
        chunk.index[chunk.frame] + first_frame,
        chunk.track,
        chunk.bees.box,
        chunk.bees.score,
    ]
    values = np.column_stack(columns)[np.argsort(chunk.frame, kind="stable")]
    pattern = "%d,%d,%.2f,%.2f,%.2f,%.2f,%.3f,-1,-1,-1\n"
    return ((pattern * len(values)) % tuple(values.ravel().tolist())).encode()
