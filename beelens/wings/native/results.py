"""The wings of a run, and the files that they are written to."""

import io
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from PIL import Image

from beelens.core.errors import InputError
from beelens.core.job import Output
from beelens.core.messages import Message
from beelens.core.names import FileNames
from beelens.native import files, pictures, views
from beelens.native.results import HIDDEN, Folder
from beelens.wings import edits
from beelens.wings.classifier import References
from beelens.wings.colony import Caste, Colony, group, summarise
from beelens.wings.crops import with_crop
from beelens.wings.exports import WingPictures
from beelens.wings.formats import wings_csv
from beelens.wings.job import MAX_TABLE_BYTES
from beelens.wings.outputs import EXPORTS, OF_RANKING, OF_WINGS
from beelens.wings.ranking import Ranking, rank
from beelens.wings.report import page
from beelens.wings.standards import STANDARDS, Standard
from beelens.wings.wing import Wing

JOB, TABLE, DW_PNG = "wings", "wings.csv", "dw-png"
_EDITED, _UNEDITED = (f"{HIDDEN}/{JOB}/{name}.csv" for name in ("edited", "unedited"))


def standards(standard: Standard | str | None) -> Sequence[Standard]:
    if isinstance(standard, Standard):
        return [standard]
    if found := [known for known in STANDARDS if standard in (None, known.name)]:
        return found
    raise InputError(Message("wings.standards", names=", ".join(s.name for s in STANDARDS)))


def _rows(path: Path) -> list[Wing] | None:
    if not path.is_file():
        return None
    return files.parsed(path, MAX_TABLE_BYTES, lambda data: wings_csv.read(path.name, data))


@dataclass(frozen=True)
class Results:
    wings: list[Wing]
    # By path: why a file could not be read.
    problems: dict[str, str]
    # Pictures that were read, and show no wing.
    empty: list[str]
    references: References
    caste: Caste
    # For each wing, the path of its picture, or nothing.
    pictures: list[str]
    # The files that were read, and whether tables or an option had a say in the wings.
    inputs: list[Path]
    stated: bool
    _merged: edits.Merged = field(default_factory=lambda: edits.Merged([], [], []))

    @cached_property
    def colonies(self) -> list[Colony]:
        return group(self.wings, self.caste)

    def ranking(self, standard: Standard | str | None = None) -> Ranking:
        """Each colony's numbers, best first. By default, by carnica or mellifera limits."""
        limits = standards(standard)
        return rank([summarise(colony, limits, self.references) for colony in self.colonies])

    def edited(self, out: Path, inputs: set[Path]) -> "Results":
        """With the edits in that folder's `wings.csv`.

        Nothing of that table is then lost by writing it anew, so it is taken out of `inputs`.
        """
        if (rows := _rows(out / TABLE)) is not None:
            inputs.discard((out / TABLE).resolve())
        earlier, unedited = (rows and _rows(out / name) for name in (_EDITED, _UNEDITED))
        merged = edits.merge(
            self.wings, (rows or []) + (earlier or []), unedited or (), self.stated
        )
        return replace(self, wings=merged.shown, _merged=merged)

    def dw_pngs(self) -> Iterator[tuple[str, bytes]]:
        names, sheets = WingPictures(), defaultdict(list)
        for path, wing in zip(self.pictures, self.wings, strict=True):
            sheets[path].append(wing)
        for path, wings in sheets.items():
            if path and any(wing.used for wing in wings):
                grey = pictures.decode(pictures.read_header(Path(path)))
                for wing in (wing for wing in wings if wing.used):
                    alone = len(wings) == 1 and wing.origin == "imported"
                    crop, png = with_crop(wing, grey.size, alone).crop, io.BytesIO()
                    assert crop
                    Image.fromarray(views.take(grey, crop)).save(png, "PNG", compress_level=1)
                    yield names.file(wing, png.getvalue(), crop.to_picture)

    def outputs(self, standard: Standard | str | None, export: Sequence[str]) -> Iterator[Output]:
        if not {*export} <= {*EXPORTS, DW_PNG}:
            raise InputError(Message("wings.exports", names=", ".join([*EXPORTS, DW_PNG])))
        ranking, names = self.ranking(standard), FileNames()
        # In this order, a run that is cut short loses no edit.
        yield _EDITED, wings_csv.write(self._merged.edited)
        for name in (TABLE, *(EXPORTS[kind] for kind in export if kind in EXPORTS)):
            yield name, OF_WINGS[name](self.wings)
        yield _UNEDITED, wings_csv.write(self._merged.unedited)
        yield from ((name, write(ranking)) for name, write in OF_RANKING.items())
        for colony in self.colonies:
            report = page.document(colony, standards(standard), self.references)
            yield f"reports/{names.new(colony.name, '.html')}", report
        if DW_PNG in export:
            yield from ((f"{DW_PNG}/{name}", data) for name, data in self.dw_pngs())

    def write(
        self,
        out: str | os.PathLike[str],
        standard: Standard | str | None = None,
        export: Iterable[str] = (),
    ) -> Ranking:
        """Write `wings.csv`, `colonies.csv`, `reports/`, and any of `identifly`, `tps`, `dw-png`.

        Edits in a `wings.csv` that is already there are kept.
        """
        folder = Folder(Path(out), JOB, self.inputs)
        results = self.edited(folder.out, folder.inputs)
        folder.write(results.outputs(standard, list(export)))
        return results.ranking(standard)
