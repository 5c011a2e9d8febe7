"""Each wing as a picture of its own, for IdentiFly."""

from pathlib import PurePosixPath

from beelens.core.geometry import Floats
from beelens.core.names import FileNames
from beelens.wings.crops import on_crop
from beelens.wings.formats import dw_png
from beelens.wings.wing import Wing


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
