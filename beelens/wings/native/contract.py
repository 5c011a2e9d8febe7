"""The wing job, as the runner takes it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from beelens.core.job import Done, Output, Report, Run, Task
from beelens.media import folders
from beelens.native import files, local
from beelens.native.scenes import host_with
from beelens.wings import find, job, measure
from beelens.wings.colony import Caste
from beelens.wings.formats import dw_xml, wings_json
from beelens.wings.native.references import shipped_references
from beelens.wings.native.results import JOB, TABLE, Results
from beelens.wings.standards import Standard


@dataclass(frozen=True)
class _Picture:
    model: Path | None
    # False if a table gives its landmarks, so that only its size is needed.
    measured: bool


@dataclass
class Wings:
    colony: str | None = None
    caste: Caste = "worker"
    classifiers: Sequence[Path] = ()
    model: Path | None = None
    standard: Standard | str | None = None
    export: Sequence[str] = ()
    name, wanted, share = JOB, "picture or table", 1.0

    def __post_init__(self) -> None:
        self.model = self.model and self.model.absolute()
        self._host = host_with(self.model, [measure.MODEL])
        own = (
            files.parsed(path, dw_xml.MAX_BYTES, partial(dw_xml.read, path.name))
            for path in self.classifiers
        )
        self._references = replace(shipped_references(), own=tuple(own))

    def choose(self, paths: list[str]) -> list[str]:
        return folders.from_folder(paths)

    async def discover(self, paths: list[str], run: Run) -> list[Task[_Picture]]:
        self._paths, keys = paths, await run.identify(paths)
        self._sample = await job.discover(self._host, [*keys], copies=run.copies)
        models = [self._host.release(stem).sha256 for stem in (measure.MODEL, find.MODEL)]
        tasks = []
        for path in self._sample.pictures:
            picture = _Picture(self.model, self._sample.needs_measuring(path))
            tasks.append(Task(keys[path], (Path(path),), picture, repr([models, picture.measured])))
        return tasks

    @staticmethod
    def process(task: Task[_Picture], folder: Path, report: Report) -> None:
        async def work() -> bytes:
            host = host_with(task.subject.model, [measure.MODEL])
            picture = await host.open(path := task.inputs[0].as_posix())
            try:
                wings = await job.process(host, path, picture) if task.subject.measured else []
                return wings_json.write(picture.size, wings)
            finally:
                await picture.close()

        (folder / "wings.json").write_bytes(local.run(work()))

    def analyse(self, done: list[Done[_Picture]], run: Run) -> Results:
        readings = []
        for one in done:
            (path,), data = one.task.inputs, (one.folder / "wings.json").read_bytes()
            size, wings = wings_json.read(data)
            named = [replace(wing, file=path.name) for wing in wings]
            readings.append(self._sample.on_picture(path.as_posix(), size, named))
        tables = self._sample.tables()
        pictures = [reading.path for reading in readings for _ in reading.wings]
        readings += tables
        wings = [replace(w, colony=self.colony or w.colony) for r in readings for w in r.wings]
        run.problems |= {table.path: table.problem for table in tables if table.problem}
        return Results(
            wings,
            run.problems,
            [reading.path for reading in readings if reading.problem == job.NO_WING],
            self._references,
            self.caste,
            pictures + [""] * (len(wings) - len(pictures)),
            [*map(Path, self._paths), *self.classifiers],
            stated=bool(self.colony or tables),
        ).edited(run.out, run.inputs)

    def outputs(self, result: Results, run: Run) -> Iterable[Output]:
        earlier = not result.wings and (run.out / TABLE).exists()
        return () if earlier else result.outputs(self.standard, self.export)
