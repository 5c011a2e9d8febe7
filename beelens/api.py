"""The Python API: the jobs as plain functions."""

import asyncio
import io
import os
from collections.abc import Callable, Coroutine, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from PIL import Image

from beelens.errors import InputError
from beelens.formats import colonies_csv, dw_xml, wings_csv
from beelens.formats.names import FileNames
from beelens.host import files, views
from beelens.host.local import LocalHost, LocalPicture, in_thread
from beelens.host.models import shipped_references
from beelens.report import page
from beelens.views import View
from beelens.wings import exports, job
from beelens.wings.classifier import References
from beelens.wings.colony import Caste, Colony, group, summarise
from beelens.wings.ranking import Ranking, rank
from beelens.wings.standards import STANDARDS, Standard
from beelens.wings.wing import Wing

__all__ = ["Colony", "InputError", "Results", "Standard", "Wing", "measure_wings"]

PathLike = str | os.PathLike[str]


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
            own.append(dw_xml.read(path.name, path.read_bytes()))
        except (InputError, OSError) as error:
            raise InputError(f"{path}: {getattr(error, 'strerror', error)}") from error
    return replace(shipped_references(), own=tuple(own))


def _run(work: Coroutine[Any, Any, None]) -> None:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        # A notebook has a loop of its own on this thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, work).result()
    return asyncio.run(work)


def _crop_png(picture: LocalPicture, view: View) -> bytes:
    png = io.BytesIO()
    Image.fromarray(views.take(picture.grey, view)).save(png, "PNG", compress_level=1)
    return png.getvalue()


def measure_wings(
    paths: PathLike | Iterable[PathLike],
    *,
    colony: str | None = None,
    caste: Caste = "worker",
    classifiers: Iterable[PathLike] = (),
    model: PathLike | None = None,
    dw_png: PathLike | None = None,
    skip: PathLike | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Results:
    """Measure the wings in pictures, and import those in tables. Folders are searched.

    `colony` puts all wings in one colony of that name. `classifiers` are `.dw.xml` files for the
    reports. `model` is a landmark release to use instead of the shipped one. `dw_png` is a folder
    to write each used wing to. `skip` is a folder not to search. `progress` is called with the
    number of files done, and of all files.
    """
    references = _references(classifiers)
    host = LocalHost({"landmarks": Path(model)} if model else None)
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    inputs, problems = files.gather(map(Path, given), Path(skip) if skip else None)
    readings: dict[str, job.Reading] = {}
    pictures = exports.WingPictures()

    async def report(reading: job.Reading) -> None:
        wings = [replace(wing, colony=colony or wing.colony) for wing in reading.wings]
        readings[reading.path] = job.Reading(reading.path, wings, reading.problem)
        for wing in wings:
            if dw_png and wing.used and wing.crop:
                png = await in_thread(_crop_png, cast("LocalPicture", reading.picture), wing.crop)
                name, data = pictures.file(wing, png, wing.crop.to_picture)
                files.write(Path(dw_png) / name, data)
        if progress:
            progress(len(readings), len(inputs))

    _run(job.run(host, inputs, report))
    ordered = [readings[path] for path in inputs]
    wings = [wing for reading in ordered for wing in reading.wings]
    problems |= {r.path: r.problem for r in ordered if r.problem not in ("", job.NO_WING)}
    empty = [reading.path for reading in ordered if reading.problem == job.NO_WING]
    return Results(wings, group(wings, caste), problems, empty, references)
