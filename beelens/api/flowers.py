"""Time-lapse footage of flowers, from any number of cameras, into one folder of results."""

import io
import json
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path

from PIL import Image

from beelens.api.common import PathLike, as_paths, run
from beelens.core.errors import InputError
from beelens.core.names import FileNames
from beelens.flowers import background, flower_map, recordings, scan
from beelens.flowers.analysis import Analysis, Scan, analyse
from beelens.flowers.cameras import HIDDEN_SECONDS, Camera
from beelens.flowers.detect import DETECTOR
from beelens.flowers.formats import flower_run, flowers_csv, visits_csv
from beelens.flowers.formats.flower_run import Run
from beelens.flowers.methods import OURS, Method
from beelens.flowers.recordings import Source
from beelens.flowers.reel import open_reel
from beelens.flowers.survey import survey
from beelens.native import batch, files
from beelens.native.scenes import LocalSceneHost

# Inside the output folder, each recording has a folder here.
EACH = "recordings"
_SAVED = "scan.json"


@dataclass(frozen=True)
class Study:
    # One for each folder of pictures and each video.
    recordings: list[Analysis]
    # By path: why a recording gave no result, or a frame was not looked at.
    problems: dict[str, str]
    # How many recordings an earlier run had finished.
    skipped: int


@dataclass(frozen=True)
class _Options:
    method: Method
    model: Path | None
    bee_size: float | None

    def host(self) -> LocalSceneHost:
        return LocalSceneHost({DETECTOR: self.model} if self.model else None)


def _jpeg(picture: scan.Picture | None) -> bytes:
    data = io.BytesIO()
    if picture is not None:
        Image.fromarray(picture).save(data, "JPEG", quality=85)
    return data.getvalue()


async def _scan(
    options: _Options, source: Source, camera: Camera, report: Callable[[float], None]
) -> Run:
    host = options.host()
    recording = await survey(host, source)

    async def tick(frame: int) -> None:
        report(frame / recording.frames)

    async with open_reel(host, recording) as reel:
        if options.method.name == OURS:
            found = scan.scan(reel, camera, 0, options.bee_size, tick)
            parts = [(one.part, _jpeg(one.sheet)) async for one in found]
        else:
            theirs = await import_module("beelens.flowers.beesam.scan").scan(
                reel, camera, options.method, tick
            )
            parts = [(one.part, _jpeg(one.sheet)) for one in theirs]
        backdrop = _jpeg(await scan.backdrop(reel))
    return Run(
        Scan(recording, [part for part, _ in parts]), camera, backdrop, [s for _, s in parts]
    )


def _work(
    options: _Options,
    cameras: dict[str, Camera],
    task: batch.Task,
    folder: Path,
    report: Callable[[float], None],
) -> None:
    source = Source(
        task.name, "", task.inputs[0].parent.as_posix(), [path.name for path in task.inputs]
    )
    (folder / _SAVED).write_bytes(
        flower_run.write(run(_scan(options, source, cameras[task.name], report)))
    )


def _cameras(
    sources: Sequence[Source], flowers: PathLike | None, given: Camera
) -> dict[str, Camera]:
    """By recording. What is `given` goes before what the file says."""
    names = {source.camera for source in sources}
    try:
        known = {flowers_csv.ANY_CAMERA: given}
        if flowers:
            known = flowers_csv.read(files.read_within(Path(flowers), flowers_csv.MAX_BYTES))
        chosen = {name: flowers_csv.choose(known, name, len(names) == 1) for name in names}
    except InputError as error:
        raise InputError(f"{flowers}: {error}") from error
    cameras = {
        name: Camera(
            name,
            own.flowers,
            given.interval or own.interval,
            given.start or own.start,
            given.hidden,
        )
        for name, own in chosen.items()
    }
    return {source.name: cameras[source.camera] for source in sources}


def _task(source: Source, camera: Camera, options: _Options) -> batch.Task:
    """Outlines and times are applied afterwards, so changing them repeats no work."""
    method = options.method
    shown = files.fingerprint([Path(method.bee)], "") if method.bee else ""
    settings = [
        source.name,
        options.host().release(DETECTOR).sha256,
        options.bee_size,
        asdict(method),
        shown,
    ]
    settings.append(background.spacing(camera.interval or 1, stamped=False))
    paths = tuple(Path(source.path(file)) for file in source.files)
    return batch.Task(source.name, paths, json.dumps(settings))


def _write(saved: Path, source: Source, camera: Camera, first: bool, stem: Path) -> Analysis:
    done = flower_run.read(saved.read_bytes())
    own = Scan(replace(done.scan.recording, camera=source.camera), done.scan.parts)
    analysis = analyse(own, camera, first=first)
    files.write(
        stem.with_name(f"map-{stem.name}.svg"), flower_map.document(analysis, done.backdrop)
    )
    review = stem.with_name("review") / (stem.name + flower_run.SUFFIX)
    files.write(review, flower_run.write(replace(done, scan=own, camera=camera, first=first)))
    return analysis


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
    progress: Callable[[float, int], None] | None = None,
) -> Study:
    """Do what `beelens flowers` does, with its options. Finished recordings are skipped.

    `progress` is called with the number of recordings done, and of all recordings.
    """
    folder, given = Path(out), Camera("", (), interval, start, hidden)
    options = _Options(method or Method(), Path(model).absolute() if model else None, bee_size)
    if bee_size is not None and not 0 < bee_size < math.inf:
        raise InputError("the bees' size must be a number of pixels above 0")
    if options.method.name != OURS:
        try:
            import_module("beelens.flowers.beesam.scan")
        except ImportError as error:
            raise InputError("the paper's methods need: pip install '.[sam]' in a clone") from error
    found, problems = files.gather(as_paths(paths), folder, recordings.SUFFIXES, "picture or video")
    sources = recordings.group(found, camera)
    cameras = _cameras(sources, flowers, given)
    tasks = [_task(source, cameras[source.name], options) for source in sources]
    outcomes = batch.run(
        partial(_work, options, cameras), tasks, folder / EACH, cluster, progress, again
    )
    analyses, names, started = [], FileNames(), set()
    for source, outcome in zip(sources, outcomes, strict=True):
        first = source.camera not in started
        if outcome.folder:
            stem = folder / names.new(source.name, "")
            analyses.append(
                _write(outcome.folder / _SAVED, source, cameras[source.name], first, stem)
            )
            problems |= analyses[-1].scan.problems
        else:
            problems[source.path(source.files[0]) if len(source.files) == 1 else source.folder] = (
                outcome.problem
            )
        if not outcome.folder or analyses[-1].recording.stamps is None:
            started.add(source.camera)
    for name in visits_csv.NAMES if analyses else ():
        files.write(folder / name, visits_csv.write(name, analyses))
    return Study(analyses, problems, sum(outcome.skipped for outcome in outcomes))
