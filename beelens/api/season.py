"""Any number of pictures and videos from hive entrances, into one folder of results."""

import json
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from beelens.api.common import PathLike, as_paths, run
from beelens.api.entrance import STEMS, count_traffic, host_with
from beelens.entrance import job, overlay
from beelens.entrance.formats import poses_csv, summary_json, traffic_csv, zones_json
from beelens.entrance.native import annotate
from beelens.entrance.report import page
from beelens.entrance.surges import Day, History
from beelens.entrance.zones import Layout
from beelens.media import folders, footage
from beelens.native import batch, files

# Inside the output folder, each input has a folder here.
EACH = "files"
# Track numbers begin anew in each video, and MOT text has no column for the file.
_OF_ONE_VIDEO = ("tracks.txt", "zones.json", "report.html")
_TABLES = ("bees.csv", "events.csv", "tracks.csv", "crossings.csv")


@dataclass(frozen=True)
class Season:
    # By name: the number of bees in each picture, and each video's summary, as in `summary.json`.
    pictures: dict[str, int]
    videos: dict[str, summary_json.Summary]
    # By path: why a file gave no result, or only a part.
    problems: dict[str, str]
    # How many files an earlier run had finished.
    skipped: int


@dataclass(frozen=True)
class _Options:
    layout: Layout
    model: Path | None
    annotated: bool


async def _picture(options: _Options, task: batch.Task, folder: Path) -> None:
    host = host_with(options.model)
    scene = await host.open_scene(str(task.inputs[0]))
    still = await job.study(host, scene)
    drawing = overlay.with_rose(overlay.of_still(still.bees, still.ramp, still.size), still)
    (folder / "annotated.jpg").write_bytes(annotate.jpeg(scene.image(), drawing))
    (folder / "bees.csv").write_bytes(poses_csv.HEADER + poses_csv.of_still(task.name, still.bees))
    (folder / "pictures.csv").write_bytes(poses_csv.picture(task.name, still))


def _work(
    options: _Options, task: batch.Task, folder: Path, report: Callable[[float], None]
) -> None:
    (path,) = task.inputs
    if _is_picture(path):
        return run(_picture(options, task, folder))
    part = 0.5 if options.annotated else 1
    recording = count_traffic(
        path,
        layout=options.layout,
        model=options.model,
        name=task.name,
        progress=lambda share: report(share * part),
    )
    recording.write(folder)
    if options.annotated:
        recording.annotate(folder / "annotated.mp4", lambda share: report((1 + share) / 2))


def _is_picture(path: Path) -> bool:
    return folders.suffix(path.name) in folders.PICTURES


def _names(paths: Sequence[Path]) -> list[str]:
    """Each file's name, with as many of its folders as tell it from its namesakes."""
    depths = [1] * len(paths)
    while True:
        names = [Path(*p.parts[-n:]).as_posix() for p, n in zip(paths, depths, strict=True)]
        counts = Counter(names)
        if len(counts) == len(names):
            return names
        depths = [depth + (counts[name] > 1) for depth, name in zip(depths, names, strict=True)]


def _join(name: str, parts: Iterable[Path], out: Path) -> None:
    """One table under one header. If no input has it, that of an earlier run must not stay."""
    tables = [part / name for part in parts if (part / name).exists()]
    if not tables:
        return (out / name).unlink(missing_ok=True)
    with files.whole(out / name) as path, path.open("wb") as joined:
        for number, table in enumerate(tables):
            with table.open("rb") as file:
                if number:
                    file.readline()
                shutil.copyfileobj(file, joined)


def _write_videos(videos: dict[Path, Path], out: Path) -> list[summary_json.Summary]:
    """`videos` has each one's folder of results. Those from one folder are taken as one hive's."""
    texts = [(folder / "summary.json").read_bytes() for folder in videos.values()]
    summaries = [summary_json.Summary.of(text) for text in texts]
    for name in (*_OF_ONE_VIDEO, "minutes.csv", "summary.json"):
        if len(videos) < 2 or name in _OF_ONE_VIDEO:
            _join(name, videos.values() if len(videos) == 1 else (), out)
    if len(videos) < 2:
        return summaries
    hives: dict[Path, list[Day]] = defaultdict(list)
    for path, summary in zip(videos, summaries, strict=True):
        hives[path.parent].append(summary.day)
    histories = {hive: History(days) for hive, days in hives.items()}
    days = [
        replace(summary.day, minutes=histories[path.parent].marked(summary.day))
        for path, summary in zip(videos, summaries, strict=True)
    ]
    links = [f"{EACH}/{folder.name}/report.html" for folder in videos.values()]
    summaries = [replace(s, day=day) for s, day in zip(summaries, days, strict=True)]
    files.write(out / "minutes.csv", traffic_csv.minutes(days))
    files.write(out / "summary.json", summary_json.join(texts, days))
    named = {hive.name: days for hive, days in hives.items()}
    files.write(out / "report.html", page.season(summaries, links, named))
    return summaries


def survey_entrance(
    paths: PathLike | Iterable[PathLike],
    out: PathLike,
    *,
    layout: Layout | None = None,
    model: PathLike | None = None,
    annotated: bool = False,
    cluster: str | None = None,
    again: bool = False,
    progress: Callable[[float, int], None] | None = None,
) -> Season:
    """Do what `beelens entrance` does. Folders are searched, and finished files are skipped.

    `annotated` also writes each video with its tracks drawn. `cluster` is the address of a Dask
    scheduler. `progress` is called with the number of files done, and of all files.
    """
    folder, host = Path(out), host_with(model)
    options = _Options(layout or Layout(), Path(model).absolute() if model else None, annotated)
    models = [repr(host.release(stem)) for stem in STEMS]
    suffixes = folders.PICTURES | footage.VIDEOS
    found, problems = files.gather(as_paths(paths), folder / EACH, suffixes, "picture or video")
    inputs, tasks = [Path(path) for path in found], []
    for path, name in zip(inputs, _names(inputs), strict=True):
        for_video = [] if _is_picture(path) else [zones_json.fields(options.layout), annotated]
        tasks.append(batch.Task(name, (path,), json.dumps([name, *models, *for_video])))
    outcomes = batch.run(partial(_work, options), tasks, folder / EACH, cluster, progress, again)
    problems |= {o.task.inputs[0].as_posix(): o.problem for o in outcomes if o.problem}
    done = {o.task.inputs[0]: o.folder for o in outcomes if o.folder}
    if not done:
        return Season({}, {}, problems, 0)

    for name in (*_TABLES, "pictures.csv"):
        _join(name, done.values(), folder)
    videos = {path: results for path, results in done.items() if not _is_picture(path)}
    summaries = _write_videos(videos, folder)
    problems |= {
        p.as_posix(): s.problem for p, s in zip(videos, summaries, strict=True) if s.problem
    }
    pictures = {
        o.task.name: (o.folder / "bees.csv").read_bytes().count(b"\r\n") - 1
        for o in outcomes
        if o.folder and _is_picture(o.task.inputs[0])
    }
    skipped = sum(outcome.skipped for outcome in outcomes)
    return Season(pictures, {s.day.name: s for s in summaries}, problems, skipped)
