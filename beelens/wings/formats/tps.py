"""TPS: `LM=19`, a line per point with y up, then `IMAGE=`, `ID=` and perhaps `SCALE=`.

Coordinates stay in pixels. A scale, in millimetres per pixel, is kept beside them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PureWindowsPath

import numpy as np

from beelens.core import table
from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.wings.anatomy import LANDMARKS
from beelens.wings.formats import y_up
from beelens.wings.wing import Wing


@dataclass
class _Specimen:
    line: int
    points: list[list[float]] = field(default_factory=list)
    keywords: dict[str, str] = field(default_factory=dict)


def _specimens(text: str) -> Iterator[_Specimen]:
    specimen = None
    for number, line in enumerate(text.splitlines(), 1):
        keyword, equals, value = (part.strip() for part in line.partition("="))
        if not keyword or keyword.startswith("#"):
            continue
        if equals and keyword.upper() in ("LM", "LM3"):
            if keyword.upper() == "LM3" or value != str(LANDMARKS):
                raise InputError(
                    Message(
                        "wings.tps-count", line=number, text=line.strip()[:20], needed=LANDMARKS
                    )
                )
            if specimen:
                yield specimen
            specimen = _Specimen(number)
        elif specimen and equals:
            specimen.keywords[keyword.upper()] = value
        elif specimen and not specimen.keywords:
            # After a keyword, such lines are curves, outlines or comments.
            point = [table.parse_number(part, number) for part in line.split()]
            if len(point) != 2:
                raise InputError(Message("wings.tps-point", line=number))
            specimen.points.append(point)
    if not specimen:
        raise InputError(Message("wings.not-tps"))
    yield specimen


def read(name: str, data: bytes) -> list[Wing]:
    wings = []
    seen: Counter[str] = Counter()
    for specimen in _specimens(table.decode(data)):
        if len(specimen.points) != LANDMARKS:
            raise InputError(
                Message(
                    "wings.tps-specimen",
                    line=specimen.line,
                    found=len(specimen.points),
                    needed=LANDMARKS,
                )
            )
        file = PureWindowsPath(specimen.keywords.get("IMAGE", "")).name or name
        seen[file] += 1
        scale = table.parse_number(specimen.keywords.get("SCALE", ""), specimen.line)
        wings.append(
            y_up.to_wing(
                file, seen[file], np.array(specimen.points), 1000 / scale if scale > 0 else None
            )
        )
    return wings


def write(wings: Iterable[Wing]) -> bytes:
    lines = []
    for number, wing in enumerate(wings):
        points = np.nan_to_num(y_up.from_wing(wing), nan=-1)
        lines += [f"LM={LANDMARKS}", *(f"{x:.5f} {y:.5f}" for x, y in points)]
        lines += [f"IMAGE={' '.join(wing.file.splitlines())}", f"ID={number}"]
        if wing.pixels_per_metre:
            lines.append(f"SCALE={1000 / wing.pixels_per_metre:.8g}")
    return "".join(f"{line}\r\n" for line in lines).encode(errors="replace")
