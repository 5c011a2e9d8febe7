"""MOTChallenge text: `frame,id,left,top,width,height,score,...`, with frames counted from 1."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from beelens.core import table
from beelens.core.errors import InputError
from beelens.core.geometry import Floats
from beelens.core.messages import Message
from beelens.entrance.chunk import Chunk

# A day at 60 frames a second is 5 million. Crowds at an entrance are a few hundred bees.
MAX_FRAME, MAX_BOXES_IN_FRAME, MAX_PIXEL = 10_000_000, 1000, 100_000
_LAYOUT = "frame, id, left, top, width, height"
# What a header may call the frame, the box and the score, without spaces or punctuation.
_HEADINGS = (
    r"frame(id|no|number|index)?",
    r"(bb|box|bbox)?(left|x|xmin|x1)",
    r"(bb|box|bbox)?(top|y|ymin|y1)",
    r"(bb|box|bbox)?(width|w)",
    r"(bb|box|bbox)?(height|h)",
    r"conf|confidence|score",
)
_COLUMNS = (0, 2, 3, 4, 5, 6)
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


def _header(cells: list[str], number: int) -> tuple[int, ...] | None:
    """Where a header puts the frame, box and score. A missing score is past the last column."""
    names = [re.sub(r"\([^()]*\)|[\W_]", "", cell.lower()) for cell in cells]
    # MOT's last columns, x and y, are places in the world.
    order = sorted(range(len(names)), key=lambda at: names[at] in ("x", "y"))
    found = [
        next((at for at in order if re.fullmatch(h, names[at])), len(names)) for h in _HEADINGS
    ]
    if max(found[:5]) < len(names):
        return tuple(found)
    if sum(at < len(names) for at in found) >= 2:
        raise InputError(Message("entrance.mot-columns", line=number, columns=_LAYOUT))
    return None


def _row(cells: list[str], columns: Sequence[int], number: int) -> list[float]:
    return [table.parse_number(cells[at], number) if at < len(cells) else np.nan for at in columns]


def _check(rows: Floats, numbers: Iterable[int]) -> None:
    frame, box = rows[:, 0], rows[:, 1:5]
    faults = {
        Message("entrance.mot-no-number", columns=_LAYOUT): ~np.isfinite(rows[:, :5]).all(1),
        Message("entrance.mot-frame", limit=MAX_FRAME): ~(
            (frame % 1 == 0) & (frame >= 0) & (frame <= MAX_FRAME)
        ),
        Message("entrance.mot-flat-box"): ~(box[:, 2:] > 0).all(1),
        Message("entrance.mot-far-box", limit=MAX_PIXEL): ~(abs(box) <= MAX_PIXEL).all(1),
    }
    for fault, wrong in faults.items():
        if wrong.any():
            raise InputError(
                Message("entrance.mot-line", line=list(numbers)[wrong.argmax()], fault=fault)
            )


def read(lines: Iterable[bytes]) -> Iterator[Floats]:
    """Blocks of rows of frame, left, top, width, height and score, which is NaN if not given."""
    lines, first, started = iter(lines), 1, False
    columns: tuple[int, ...] = _COLUMNS
    while data := b"".join(itertools.islice(lines, _LINES_AT_ONCE)):
        block = table.decode(data).splitlines()
        numbers = list(range(first, first + len(block)))
        first += len(block)
        if not block:
            continue
        try:
            # Most files are plain, and numpy reads those twenty times as fast.
            plain = [line or "," for line in block]
            rows = np.loadtxt(plain, delimiter=",", usecols=columns, ndmin=2, comments=None)
        except ValueError:
            found: dict[int, list[float]] = {}
            for number, line in zip(numbers, block, strict=True):
                cells = _cells(line)
                if not any(cells) or cells[0].startswith("#"):
                    continue
                if re.match(r"[^\W\d]", cells[0]):
                    if header := _header(cells, number):
                        columns, started = header, True
                        continue
                    if not (started or found) and number <= table.HEADER_LINES:
                        continue
                found[number] = _row(cells, columns, number)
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
