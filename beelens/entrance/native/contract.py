"""The entrance job, as the runner takes it: pictures and recordings of any number of hives."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from beelens.core.errors import InputError
from beelens.core.job import Done, Output, Report, Run, Task
from beelens.core.messages import restored, stored
from beelens.entrance import job, overlay, teacher
from beelens.entrance.bees import Bees
from beelens.entrance.calibration import Calibration
from beelens.entrance.formats import poses_csv, summary_json, traffic_csv, zones_json
from beelens.entrance.formats.summary_json import Summary
from beelens.entrance.native import annotate
from beelens.entrance.native.recording import JOB, PICTURE, Chunks, Origin, Recording, track
from beelens.entrance.outputs import OF_CHUNKS, OF_TRAFFIC
from beelens.entrance.ramp import Ramp
from beelens.entrance.report import page
from beelens.entrance.source import Source
from beelens.entrance.surges import Day, History
from beelens.entrance.zones import Layout
from beelens.media import folders, footage, identity, recordings
from beelens.native import files, local
from beelens.native.scenes import host_with

STEMS = (job.MODEL, "ramp", teacher.MODEL)
# Inside the output folder, each picture and recording has a folder here.
EACH = "files"
_TRACKS, _FOUND, _DRAWN = "tracks.bin", "found.json", "annotated.jpg"


@dataclass(frozen=True)
class Season:
    # By name: the number of bees in each picture, and each video's summary, as in `summary.json`.
    pictures: dict[str, int]
    videos: dict[str, Summary]
    # By path: why a file gave no result, or only a part.
    problems: dict[str, str]
    # How many files an earlier run had finished.
    skipped: int
    # By name: each one's folder of results, and each video's hive.
    folders: dict[str, Path]
    hives: dict[str, str]


@dataclass(frozen=True)
class _Input:
    name: str
    model: Path | None
    # None for a picture.
    hive: str | None = None
    started: str | None = None
    fps: float | None = None
    # Where the hive's calibration is kept, and whether this is the recording that sets it.
    calibration: Path | None = None
    first: bool = False


async def _find(task: Task[_Input], folder: Path, report: Report) -> dict[str, object]:
    given, paths = task.subject, [path.as_posix() for path in task.inputs]
    host = host_with(given.model, STEMS)
    if kept := given.calibration:
        known = Calibration.of(json.loads(kept.read_bytes())) if kept.exists() else None
        with (folder / _TRACKS).open("a+b") as file:
            origin = await track(host, paths, given.fps, Chunks(file), report, known=known)
            last = Chunks(file).last()
        latest = last.calibration if last else None
        if latest and latest.well_founded and (given.first or not known):
            files.write(kept, json.dumps(asdict(latest)).encode())
        said = [*map(stored, [origin.problem, *origin.notes])]
        return {"source": vars(origin.source), "said": said}
    scene = await host.open_scene(paths[0])
    still = await job.study(host, scene)
    drawing = overlay.with_rose(overlay.of_still(still.bees, still.ramp, still.size), still)
    (folder / _DRAWN).write_bytes(annotate.jpeg(scene.image(), drawing))
    ramp = still.ramp and (still.ramp.corners.tolist(), still.ramp.score)
    return vars(still) | {"bees": still.bees.rows.tolist(), "ramp": ramp}


def _publish(
    layout: Layout, annotated: bool, task: Task[Done[_Input]], folder: Path, report: Report
) -> None:
    """One input's own results, from what was found in it."""
    given, saved = task.subject.task, task.subject.folder
    found, name = json.loads((saved / _FOUND).read_bytes()), given.subject.name
    if given.subject.hive is None:
        ramp = found["ramp"] and Ramp(np.array(found["ramp"][0]), found["ramp"][1])
        still = job.Still(**found | {"bees": Bees.from_rows(np.array(found["bees"])), "ramp": ramp})
        (folder / "bees.csv").write_bytes(poses_csv.HEADER + poses_csv.of_still(name, still.bees))
        (folder / "pictures.csv").write_bytes(poses_csv.picture(name, still))
        (folder / _DRAWN).write_bytes((saved / _DRAWN).read_bytes())
        return
    (problem, *notes), clips = map(restored, found["said"]), [p.as_posix() for p in given.inputs]
    source = Source(**found["source"] | {"size": tuple(found["source"]["size"])})
    source = replace(source, file=name, started=given.subject.started)
    origin = Origin(source, clips, given.subject.fps, problem, notes)
    with (saved / _TRACKS).open("rb") as file:
        recording = Recording(origin, Chunks(file), layout)
        for output, data in recording.outputs():
            with (folder / output).open("wb") as written:
                written.writelines([data] if isinstance(data, bytes) else data)
        if annotated:
            recording.annotate(folder / "annotated.mp4", report)


def _joined(tables: Sequence[Path]) -> Iterator[bytes]:
    """Under one header."""
    for number, table in enumerate(tables):
        with table.open("rb") as file:
            if number:
                file.readline()
            yield from iter(partial(file.read, 1 << 20), b"")


@dataclass
class Entrance:
    layout: Layout = field(default_factory=Layout)
    model: Path | None = None
    annotated: bool = False
    # The rate of raw streams.
    fps: float | None = None
    name, wanted = JOB, "picture or video"

    def __post_init__(self) -> None:
        self.model, self.share = (
            self.model and self.model.absolute(),
            0.5 if self.annotated else 0.95,
        )
        self._host = host_with(self.model, STEMS)

    def choose(self, paths: list[str]) -> list[str]:
        return folders.with_suffix(paths, folders.PICTURES | footage.VIDEOS)

    def _fitting(
        self, found: Sequence[recordings.Recording], run: Run
    ) -> list[recordings.Recording]:
        """Those whose picture holds the entrance. If none does, the option is wrong."""
        misfits = {}
        for recording in found:
            try:
                self.layout.check(recording.clips[0].header.size)
            except InputError as error:
                misfits[recording.paths[0]] = error.message
                if len(misfits) == len(found):
                    raise
        run.problems |= misfits
        return [recording for recording in found if recording.paths[0] not in misfits]

    async def discover(self, paths: list[str], run: Run) -> list[Task[_Input]]:
        models = [self._host.release(stem) for stem in STEMS]
        pictures = [path for path in paths if folders.suffix(path) in folders.PICTURES]
        videos = {*paths} - {*pictures}
        found, problems = await recordings.find_recordings(self._host, videos, self.fps)
        keys = await run.identify(pictures)
        run.problems |= problems
        run.copies |= await identity.copies(self._host, videos, (p for r in found for p in r.paths))
        names, tasks = folders.short_names([*keys, *(r.paths[0] for r in found)]), []
        for path, key in keys.items():
            tasks.append(Task(key, (Path(path),), _Input(names[path], self.model), repr(models)))
        hives: set[str] = set()
        for r in sorted(self._fitting(found, run), key=lambda r: r.started or ""):
            first, key = r.site not in hives, hashlib.sha256(ascii(r.site).encode()).hexdigest()
            kept = run.store / "hives" / f"{key[:16]}.json"
            hives.add(r.site)
            if run.again:
                kept.unlink(missing_ok=True)
            given = _Input(names[r.paths[0]], self.model, r.site, r.started, self.fps, kept, first)
            # A hive's later recordings wait for its calibration.
            wave, settings = int(not (first or kept.exists())), repr([models, r.clips[0].speed])
            tasks.append(Task(r.id, tuple(map(Path, r.paths)), given, settings, True, wave))
        return sorted(tasks, key=lambda task: folders.natural_order(task.inputs[0].as_posix()))

    @staticmethod
    def process(task: Task[_Input], folder: Path, report: Report) -> None:
        (folder / _FOUND).write_text(json.dumps(local.run(_find(task, folder, report))))

    def analyse(self, done: list[Done[_Input]], run: Run) -> Season:
        tasks = []
        for one in done:
            given, path = one.task.subject, one.task.inputs[0].as_posix()
            settings = given.hive and [
                given.started,
                zones_json.fields(self.layout),
                self.annotated,
            ]
            inputs = (one.folder / _FOUND,)
            tasks.append(Task(given.name, inputs, one, repr([given.name, settings]), path=path))
        season = Season({}, {}, run.problems, sum(one.skipped for one in done), {}, {})
        for own in run.each(partial(_publish, self.layout, self.annotated), tasks, EACH):
            name, hive = own.task.name, own.task.subject.task.subject.hive
            season.folders[name] = own.folder
            if hive is None:
                found = json.loads((own.task.subject.folder / _FOUND).read_bytes())
                season.pictures[name] = len(found["bees"])
                continue
            season.hives[name] = hive
            season.videos[name] = Summary.of((own.folder / "summary.json").read_bytes())
            if problem := season.videos[name].problem:
                run.problems[own.task.path] = problem
        histories = {hive: History(days) for hive, days in _days(season).items()}
        for name, summary in season.videos.items():
            day = replace(summary.day, minutes=histories[season.hives[name]].marked(summary.day))
            season.videos[name] = replace(summary, day=day)
        return season

    def outputs(self, result: Season, run: Run) -> Iterator[Output]:
        """The inputs' tables, joined. Other files cannot be, and come only with a single video."""
        several = len(result.videos) > 1
        for name in ("pictures.csv", PICTURE, *OF_CHUNKS, *OF_TRAFFIC):
            tables = [
                folder / name for folder in result.folders.values() if (folder / name).exists()
            ]
            if tables and (not several or (name.endswith(".csv") and name != "minutes.csv")):
                yield name, _joined(tables)
        if several:
            summaries, own = [*result.videos.values()], [result.folders[n] for n in result.videos]
            days = [summary.day for summary in summaries]
            texts = [(folder / "summary.json").read_bytes() for folder in own]
            links = [f"{EACH}/{folder.name}/report.html" for folder in own]
            yield "minutes.csv", traffic_csv.minutes(days)
            yield "summary.json", summary_json.join(texts, days)
            yield "report.html", page.season(summaries, links, _days(result))


def _days(season: Season) -> dict[str, list[Day]]:
    days = defaultdict(list)
    for name, summary in season.videos.items():
        days[season.hives[name]].append(summary.day)
    return days
