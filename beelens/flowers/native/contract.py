"""The flower job, as the runner takes it: footage from any number of cameras."""

import io
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path

from PIL import Image

from beelens.core.errors import InputError
from beelens.core.job import Done, Output, Report, Run, Task
from beelens.core.messages import Message
from beelens.core.names import FileNames
from beelens.flowers import background, flower_map, recordings, scan
from beelens.flowers.analysis import Analysis, Scan, analyse
from beelens.flowers.cameras import Camera
from beelens.flowers.detect import DETECTOR
from beelens.flowers.formats import flower_run, flowers_csv, visits_csv
from beelens.flowers.methods import OURS, Method
from beelens.flowers.recordings import Source
from beelens.flowers.reel import open_reel
from beelens.flowers.survey import survey
from beelens.media import folders, identity
from beelens.native import files, local
from beelens.native.scenes import host_with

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
class _Footage:
    source: Source
    camera: Camera
    method: Method
    model: Path | None
    bee_size: float | None


def _jpeg(picture: scan.Picture | None) -> bytes:
    data = io.BytesIO()
    if picture is not None:
        Image.fromarray(picture).save(data, "JPEG", quality=85)
    return data.getvalue()


async def _scan(given: _Footage, report: Report) -> flower_run.Run:
    host, camera = host_with(given.model, [DETECTOR]), given.camera
    recording = await survey(host, given.source)

    async def tick(frame: int) -> None:
        report(frame / recording.frames)

    async with open_reel(host, recording) as reel:
        if given.method.name == OURS:
            found = scan.scan(reel, camera, 0, given.bee_size, tick)
            parts = [(one.part, _jpeg(one.sheet)) async for one in found]
        else:
            theirs = await import_module("beelens.flowers.beesam.scan").scan(
                reel, camera, given.method, tick
            )
            parts = [(one.part, _jpeg(one.sheet)) for one in theirs]
        backdrop = _jpeg(await scan.backdrop(reel))
    return flower_run.Run(
        Scan(recording, [part for part, _ in parts]), camera, backdrop, [s for _, s in parts]
    )


@dataclass
class Flowers:
    # What the options say of every camera. It goes before what `outlines` says.
    given: Camera
    outlines: Path | None = None
    camera: str | None = None
    bee_size: float | None = None
    method: Method = field(default_factory=Method)
    model: Path | None = None
    name, wanted, share = "flowers", "picture or video", 1.0

    def __post_init__(self) -> None:
        self.model = self.model and self.model.absolute()
        self._host = host_with(self.model, [DETECTOR])
        if self.bee_size is not None and not 0 < self.bee_size < math.inf:
            raise InputError(Message("flowers.bad-bee-size"))
        if self.method.name != OURS:
            try:
                import_module("beelens.flowers.beesam.scan")
            except ImportError as error:
                raise InputError(Message("core.needs-extra", extra="sam")) from error

    def choose(self, paths: list[str]) -> list[str]:
        return folders.with_suffix(paths, recordings.SUFFIXES)

    def _cameras(self, names: set[str]) -> dict[str, Camera]:
        def chosen(data: bytes) -> dict[str, Camera]:
            known = flowers_csv.read(data)
            return {name: flowers_csv.choose(known, name, len(names) == 1) for name in names}

        given, cameras = self.given, dict.fromkeys(names, self.given)
        if self.outlines:
            cameras = files.parsed(self.outlines, flowers_csv.MAX_BYTES, chosen)
        return {
            name: Camera(
                name, c.flowers, given.interval or c.interval, given.start or c.start, given.hidden
            )
            for name, c in cameras.items()
        }

    async def discover(self, paths: list[str], run: Run) -> list[Task[_Footage]]:
        """Outlines and times are applied afterwards, so changing them repeats no work."""
        self._sources, problems = await recordings.discover(self._host, paths, self.camera)
        run.problems |= problems
        kept = (path for source in self._sources for path in source.paths)
        run.copies |= await identity.copies(self._host, paths, kept)
        cameras, tasks = self._cameras({source.camera for source in self._sources}), []
        shown = files.fingerprint([Path(self.method.bee)] if self.method.bee else [], "")
        common = [self._host.release(DETECTOR).sha256, self.bee_size, self.method, shown]
        for source in self._sources:
            camera, inputs = cameras[source.camera], [*map(Path, source.paths)]
            spacing = background.spacing(camera.interval or 1, stamped=False)
            settings = repr([replace(source, camera=""), spacing, common])
            footage = _Footage(source, camera, self.method, self.model, self.bee_size)
            path = source.folder if len(inputs) > 1 and not source.is_video else ""
            tasks.append(Task(source.name, tuple(inputs), footage, settings, path=path))
        return tasks

    @staticmethod
    def process(task: Task[_Footage], folder: Path, report: Report) -> None:
        (folder / _SAVED).write_bytes(flower_run.write(local.run(_scan(task.subject, report))))

    def analyse(self, done: list[Done[_Footage]], run: Run) -> Study:
        self._saved: list[tuple[Path, bool]] = []
        by_name, analyses, started = {one.task.subject.source.name: one for one in done}, [], set()
        for source in self._sources:
            if one := by_name.get(source.name):
                saved, first = one.folder / _SAVED, source.camera not in started
                found = flower_run.read(saved.read_bytes()).scan
                own = Scan(replace(found.recording, camera=source.camera), found.parts)
                analyses.append(analyse(own, one.task.subject.camera, first=first))
                self._saved.append((saved, first))
                run.problems |= own.problems
            if not one or analyses[-1].recording.stamps is None:
                started.add(source.camera)
        return Study(analyses, run.problems, sum(one.skipped for one in done))

    def outputs(self, result: Study, run: Run) -> Iterator[Output]:
        names = FileNames()
        for analysis, (saved, first) in zip(result.recordings, self._saved, strict=True):
            stem, whole = (
                names.new(analysis.recording.name, ""),
                flower_run.read(saved.read_bytes()),
            )
            yield f"map-{stem}.svg", flower_map.document(analysis, whole.backdrop)
            whole = replace(whole, scan=analysis.scan, camera=analysis.camera, first=first)
            yield f"review/{stem}{flower_run.SUFFIX}", flower_run.write(whole)
        for name in visits_csv.NAMES if result.recordings else ():
            yield name, visits_csv.write(name, result.recordings)
