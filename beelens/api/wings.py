"""Wings: from scans, photos and tables to colonies."""

import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from PIL import Image

from beelens.api.common import PathLike, as_paths, run
from beelens.core.errors import InputError
from beelens.core.names import FileNames
from beelens.core.views import View
from beelens.media.folders import TABLES, suffix
from beelens.native import files, views
from beelens.native.local import in_thread
from beelens.native.scenes import LocalPicture, LocalSceneHost
from beelens.wings import exports, job
from beelens.wings.classifier import References
from beelens.wings.colony import Caste, Colony, group, summarise
from beelens.wings.formats import colonies_csv, dw_xml, wings_csv, wings_json
from beelens.wings.grouping import Grouping
from beelens.wings.native.references import shipped_references
from beelens.wings.ranking import Ranking, rank
from beelens.wings.report import page
from beelens.wings.standards import STANDARDS, Standard
from beelens.wings.wing import Wing

# The colony of single wings that came in no folder.
LOOSE = "Wings"


@dataclass(frozen=True)
class Results:
    wings: list[Wing]
    colonies: list[Colony]
    # By path: why a file could not be read.
    problems: dict[str, str]
    # Pictures that were read, and show no wing.
    empty: list[str]
    references: References

    def ranking(self, standard: Standard | str | None = None) -> Ranking:
        """Each colony's numbers, best first. By default, by carnica or mellifera limits."""
        standards = _standards(standard)
        return rank([summarise(colony, standards, self.references) for colony in self.colonies])

    def write(
        self, out: PathLike, standard: Standard | str | None = None, export: Iterable[str] = ()
    ) -> Ranking:
        """Write `wings.csv`, `colonies.csv`, `reports/`, and any of `identifly` and `tps`."""
        folder, ranking, names = Path(out), self.ranking(standard), FileNames()
        files.write(folder / "wings.csv", wings_csv.write(self.wings))
        files.write(folder / "colonies.csv", colonies_csv.write(ranking))
        for colony in self.colonies:
            report = page.document(colony, _standards(standard), self.references)
            files.write(folder / "reports" / names.new(colony.name, ".html"), report)
        for name, data in (exports.table(kind, self.wings) for kind in export):
            files.write(folder / name, data)
        return ranking


def _standards(standard: Standard | str | None) -> Sequence[Standard]:
    if isinstance(standard, Standard):
        return [standard]
    if found := [known for known in STANDARDS if standard in (None, known.name)]:
        return found
    raise InputError(f"the standards are {', '.join(known.name for known in STANDARDS)}")


def _references(classifiers: Iterable[PathLike]) -> References:
    own = []
    for path in map(Path, classifiers):
        try:
            own.append(dw_xml.read(path.name, files.read_within(path, dw_xml.MAX_BYTES)))
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
    return replace(shipped_references(), own=tuple(own))


def _crop_png(picture: LocalPicture, view: View) -> bytes:
    png = io.BytesIO()
    Image.fromarray(views.take(picture.grey, view)).save(png, "PNG", compress_level=1)
    return png.getvalue()


def _kept_files(
    folder: Path, inputs: Sequence[str], host: LocalSceneHost, colony: str | None
) -> dict[str, Path]:
    """Where each picture's wings are kept, under a name that stands for all that they depend on."""
    # A table may put its landmarks on any of the pictures.
    if any(suffix(path) in TABLES for path in inputs):
        return {}
    grouping, kept = Grouping(inputs, LOOSE), {}
    hashes = [host.release(stem).sha256 for stem in ("landmarks", "finder")]
    for path in (path for path in inputs if Path(path).is_file()):
        # The colonies that it would be put in as a single wing, and as a sheet.
        colonies = [grouping.of_picture(path, [Wing("")] * count)[0].colony for count in (1, 2)]
        kept[path] = folder / files.fingerprint([Path(path)], repr([hashes, colony, colonies]))
    return kept


def measure_wings(
    paths: PathLike | Iterable[PathLike],
    *,
    colony: str | None = None,
    caste: Caste = "worker",
    classifiers: Iterable[PathLike] = (),
    model: PathLike | None = None,
    dw_png: PathLike | None = None,
    skip: PathLike | None = None,
    finished: PathLike | None = None,
    again: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Results:
    """Measure the wings in pictures, and import those in tables. Folders are searched.

    `colony` puts all wings in one colony of that name. `classifiers` are `.dw.xml` files for the
    reports. `model` is a landmark release to use instead of the shipped one. `dw_png` is a folder
    to write each used wing to. `skip` is a folder not to search. `finished` is a folder in which to
    keep each picture's wings, so that a later run skips it, unless `again` is set. `progress` is
    called with the number of files done, and of all files.
    """
    references = _references(classifiers)
    host = LocalSceneHost({"landmarks": Path(model)} if model else None)
    inputs, problems = files.gather(as_paths(paths), Path(skip) if skip else None)
    readings: dict[str, job.Reading] = {}
    pictures = exports.WingPictures()

    kept = _kept_files(Path(finished), inputs, host, colony) if finished else {}
    for path, file in kept.items() if not (again or dw_png) else ():
        if file.exists():
            wings = wings_json.read(file.read_bytes())
            readings[path] = job.Reading(path, wings, "" if wings else job.NO_WING)

    async def report(reading: job.Reading) -> None:
        wings = [replace(wing, colony=colony or wing.colony) for wing in reading.wings]
        readings[reading.path] = job.Reading(reading.path, wings, reading.problem)
        if reading.path in kept and reading.problem in ("", job.NO_WING):
            files.write(kept[reading.path], wings_json.write(wings))
        for wing in wings:
            if dw_png and wing.used and wing.crop:
                png = await in_thread(_crop_png, cast("LocalPicture", reading.picture), wing.crop)
                name, data = pictures.file(wing, png, wing.crop.to_picture)
                files.write(Path(dw_png) / name, data)
        if progress:
            progress(len(readings), len(inputs))

    run(job.run(host, inputs, report, LOOSE, frozenset(readings)))
    ordered = [readings[path] for path in inputs]
    wings = [wing for reading in ordered for wing in reading.wings]
    problems |= {r.path: r.problem for r in ordered if r.problem not in ("", job.NO_WING)}
    empty = [reading.path for reading in ordered if reading.problem == job.NO_WING]
    return Results(wings, group(wings, caste), problems, empty, references)
