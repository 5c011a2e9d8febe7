"""Wings: from scans, photos and tables to colonies."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from beelens.api.common import PathLike, as_path, as_paths
from beelens.native import files
from beelens.native.runner import Progress, Runner
from beelens.wings.colony import Caste
from beelens.wings.native.contract import Wings
from beelens.wings.native.results import Results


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
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Results:
    """Measure the wings in pictures, and import those in tables. Folders are searched.

    `colony` puts all wings in one colony of that name. `classifiers` are `.dw.xml` files for the
    reports. `model` is a landmark release to use instead of the shipped one. `dw_png` is a folder
    to write each used wing to. `skip` is a folder not to search. `finished` is a folder in which to
    keep each picture's wings, so that a later run skips it, unless `again` is set. `cluster` is the
    address of a Dask scheduler, whose workers must see `finished`. `progress` is called with the
    number of pictures done, and of all pictures.
    """
    job = Wings(colony, caste, as_paths(classifiers), as_path(model))
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(Path(finished or scratch), cluster, again, progress)
        results = runner.run(job, as_paths(paths), skip=as_path(skip), write=False)
    for name, data in results.dw_pngs() if dw_png else ():
        files.write(Path(dw_png or "", name), data)
    return results
