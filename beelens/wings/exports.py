"""The files that are made from wings for other programs. They hold the used wings only."""

from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from beelens.core.geometry import Floats
from beelens.core.names import FileNames
from beelens.wings.crops import on_crop
from beelens.wings.formats import dw_png, identifly_csv, tps
from beelens.wings.wing import Wing

# By format: the file's name, and what writes it.
TABLES: dict[str, tuple[str, Callable[[Iterable[Wing]], bytes]]] = {
    "identifly": ("identifly.csv", identifly_csv.write),
    "tps": ("wings.tps", tps.write),
}


def table(kind: str, wings: Iterable[Wing]) -> tuple[str, bytes]:
    name, write = TABLES[kind]
    return name, write(wing for wing in wings if wing.used and not wing.given)


class WingPictures:
    """`.dw.png` files in a folder per colony, which beelens reads back as the same colonies."""

    def __init__(self) -> None:
        self._names = FileNames()
        self._folders: dict[str, tuple[str, FileNames]] = {}

    def file(self, wing: Wing, crop_png: bytes, to_picture: Floats) -> tuple[str, bytes]:
        if wing.colony not in self._folders:
            self._folders[wing.colony] = self._names.new(wing.colony, ""), FileNames()
        folder, names = self._folders[wing.colony]
        stem = PurePosixPath(wing.file).stem.removesuffix(".dw")
        name = names.new(f"{stem}-{wing.number:02}", ".dw.png")
        return f"{folder}/{name}", dw_png.write(on_crop(wing, to_picture), crop_png)
