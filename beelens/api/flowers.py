"""Time-lapse footage of flowers, from any number of cameras, into one folder of results."""

from collections.abc import Iterable
from pathlib import Path

from beelens.api.common import PathLike, as_path, as_paths
from beelens.flowers.cameras import HIDDEN_SECONDS, Camera
from beelens.flowers.methods import Method
from beelens.flowers.native.contract import Flowers, Study
from beelens.native.runner import Progress, Runner


def find_visits(
    paths: PathLike | Iterable[PathLike],
    out: PathLike,
    *,
    flowers: PathLike | None = None,
    interval: float | None = None,
    start: str | None = None,
    camera: str | None = None,
    hidden: float = HIDDEN_SECONDS,
    bee_size: float | None = None,
    method: Method | None = None,
    model: PathLike | None = None,
    cluster: str | None = None,
    again: bool = False,
    progress: Progress | None = None,
) -> Study:
    """Do what `beelens flowers` does, with its options. Finished recordings are skipped.

    `progress` is called with the number of recordings done, and of all recordings.
    """
    given, outlines = Camera("", (), interval, start, hidden), as_path(flowers)
    job = Flowers(given, outlines, camera, bee_size, method or Method(), as_path(model))
    return Runner(Path(out), cluster, again, progress).run(job, as_paths(paths), [outlines])
