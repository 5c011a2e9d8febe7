"""Writes the flower job's background graph: `python -m export.flower_background FOLDER`."""

import argparse
from pathlib import Path
from typing import ClassVar

from export.release import write_graph
from training.flowers.net import BackgroundNet
from training.task import Interface, Report, Task

CARD = """# Flower background

The median of seven frames, pixel by pixel. It has no weights, and was trained on nothing.

| | |
|---|---|
| Input | `image`: float32 [7, 3, height, width] |
| Output | `background`: [1, 3, height, width] |
| Made by | `python -m export.flower_background` this folder |
"""


class _Median(Task):
    """Only described, never trained."""

    interface = Interface("background", (7, 3, 32, 48), ("background",), any_size=True)
    facts: ClassVar[Report] = {"backbone": "median"}


def main() -> None:
    parser = argparse.ArgumentParser("python -m export.flower_background", description=__doc__)
    parser.add_argument("out", type=Path)
    out = parser.parse_args().out
    write_graph(_Median, BackgroundNet(), out)  # type: ignore[type-abstract]
    (out / "README.md").write_text(CARD, encoding="utf-8")


if __name__ == "__main__":
    main()
