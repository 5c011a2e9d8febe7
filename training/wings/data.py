"""Labelled wings from disk, and their splits by colony."""

import io
import os
import random
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from beelens.core.errors import InputError
from beelens.core.geometry import Floats
from beelens.wings.formats import dw_png, identifly_csv, y_up
from beelens.wings.grouping import OLEKSA_COLONY
from beelens.wings.wing import Wing

FOLDS = 3


@cache
def _archive(path: Path, process: int) -> zipfile.ZipFile:
    """One per process, since loaders cannot share the position in an open file."""
    return zipfile.ZipFile(path)


@dataclass(frozen=True, eq=False)
class LabelledWing:
    wing: Wing
    path: Path
    member: str | None = None

    @property
    def colony(self) -> str:
        """`AT-0001` in Oleksa's names; otherwise the name up to its first dash."""
        match = OLEKSA_COLONY.match(self.wing.file)
        return match[0] if match else self.wing.file.split("-")[0]

    @property
    def country(self) -> str:
        return self.colony.split("-")[0] if "-" in self.colony else ""

    def load(self) -> tuple[NDArray[np.uint8], Floats]:
        """The grey picture, and its landmarks [19, 2] in pixels with y down."""
        with Image.open(io.BytesIO(self._bytes())) as image:
            return np.asarray(image.convert("L")), y_up.on_picture(self.wing, image.size).landmarks

    def _bytes(self) -> bytes:
        if self.member:
            return _archive(self.path, os.getpid()).read(self.member)
        return self.path.read_bytes()


def _oleksa(folder: Path, tables: list[Path]) -> Iterator[LabelledWing]:
    """Pictures may be unpacked, or still in each country's archive."""
    pictures: dict[str, tuple[Path, str | None]] = {}
    for archive in sorted(folder.rglob("*-wing-images.zip")):
        members = _archive(archive, os.getpid()).namelist()
        pictures |= {Path(member).name: (archive, member) for member in members}
    pictures |= {path.name: (path, None) for path in folder.rglob("*.png")}
    # The table for all of Europe repeats the countries' rows.
    wings = {w.file: w for t in tables for w in identifly_csv.read(t.name, t.read_bytes()) or []}
    for name, wing in sorted(wings.items()):
        if name in pictures:
            yield LabelledWing(wing, *pictures[name])


def read_wings(folder: Path) -> list[LabelledWing]:
    """All complete wings in a folder of `.dw.png`, or in the layout of Oleksa's collection."""
    if tables := sorted(folder.rglob("*-raw-coordinates.csv")):
        wings = list(_oleksa(folder, tables))
    else:
        paths = sorted(folder.rglob("*.dw.png"))
        read = ((dw_png.read(path.name, path.read_bytes()), path) for path in paths)
        wings = [LabelledWing(wing, path) for wing, path in read if wing]
    wings = [labelled for labelled in wings if labelled.wing.complete]
    if not wings:
        raise InputError(f"{folder} has no .dw.png with 19 landmarks and no raw-coordinates CSV")
    return wings


@dataclass(frozen=True)
class Split:
    train: list[LabelledWing]
    validation: list[LabelledWing]
    test: list[LabelledWing]


def _deal(wings: list[LabelledWing], piles: int) -> dict[str, int]:
    """Deal colonies out like cards, country by country, so that each pile has a share of each."""
    countries = defaultdict(set)
    for wing in wings:
        countries[wing.country].add(wing.colony)
    shuffler = random.Random(0)
    order = [
        colony
        for _, colonies in sorted(countries.items())
        for colony in shuffler.sample(sorted(colonies), len(colonies))
    ]
    return {colony: place % piles for place, colony in enumerate(order)}


def _last_quarter(wings: list[LabelledWing]) -> Split:
    """Of the folders, as the app exports one per colony. In a single folder, of the wings."""
    folders = sorted({wing.path.parent for wing in wings})
    held = [wing for wing in wings if wing.path.parent in folders[len(folders) * 3 // 4 :]]
    held = held if len(folders) > 1 else wings[len(wings) * 3 // 4 :]
    return Split([wing for wing in wings if wing not in held], [], held)


def split(wings: list[LabelledWing], name: str) -> Split:
    """`card` is 80/10/10; `fold0` to `fold2` each test on a third; `all` holds nothing out."""
    if name not in SPLITS:
        raise InputError(f"the splits are {', '.join(SPLITS)}")
    if name == "all":
        return Split(wings, [], [])
    if name == "last-quarter":
        return _last_quarter(wings)
    piles, test, validation = (10, 0, 1) if name == "card" else (FOLDS, int(name[-1]), None)
    pile = _deal(wings, piles)
    return Split(
        [wing for wing in wings if pile[wing.colony] not in (test, validation)],
        [wing for wing in wings if pile[wing.colony] == validation],
        [wing for wing in wings if pile[wing.colony] == test],
    )


SPLITS = ("card", "all", "last-quarter", *(f"fold{fold}" for fold in range(FOLDS)))
