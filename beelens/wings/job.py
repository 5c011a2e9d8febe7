"""The wing job: from files to wings, each in its colony."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from beelens.core.errors import InputError
from beelens.core.geometry import Floats
from beelens.core.messages import Message
from beelens.core.ports import Host, Picture
from beelens.core.views import Size
from beelens.media.folders import TABLES, suffix
from beelens.wings import find, measure
from beelens.wings.check import check, check_imported
from beelens.wings.crops import with_crop
from beelens.wings.formats import dw_png, identifly_csv, index_table, tps, wings_csv, y_up
from beelens.wings.grouping import Grouping
from beelens.wings.twins import Twins, fingerprint
from beelens.wings.wing import Wing

# Oleksa's table of 26,481 wings is 5 MB.
MAX_TABLE_BYTES = 100_000_000
# A `.dw.png` shows one wing. A larger PNG is a scan, and is not searched for landmarks.
MAX_DW_PNG_BYTES = 40_000_000
# The colony of single wings that came in no folder.
LOOSE = "Wings"
NO_WING, PICTURES_DONE = Message("wings.none-found"), Message("wings.pictures-done")


@dataclass(frozen=True)
class Reading:
    """What one file gave. `picture` is open only while the reading is being reported."""

    path: str
    wings: Sequence[Wing] = ()
    problem: str = ""
    picture: Picture | None = None


def _blank(path: str, picture: Picture, number: int) -> Wing:
    model = "+".join(picture.release(name).version for name in (measure.MODEL, find.MODEL))
    return Wing(PurePosixPath(path).name, number, model=model, picture_size=picture.size)


async def _read_table(host: Host, path: str) -> list[Wing]:
    name, data = PurePosixPath(path).name, await host.read(path, MAX_TABLE_BYTES)
    if data is None:
        raise InputError(Message("core.too-large", megabytes=MAX_TABLE_BYTES // 10**6))
    readers = (wings_csv.read, identifly_csv.read, index_table.read)
    for read in (tps.read,) if suffix(path) == ".tps" else readers:
        if wings := read(name, data):
            return [check_imported(wing) for wing in wings]
    raise InputError(Message("wings.no-rows"))


async def process(host: Host, path: str, picture: Picture) -> list[Wing]:
    """The wings that a picture shows, or holds as a `.dw.png`."""
    data = await host.read(path, MAX_DW_PNG_BYTES) if suffix(path) == ".png" else None
    if data and (held := dw_png.read(PurePosixPath(path).name, data)):
        return [with_crop(check_imported(held), picture.size, alone=True)]
    sheet = await measure.measure_all(picture)
    if len(sheet) > find.MAX_WINGS:
        raise InputError(Message("wings.too-many", limit=find.MAX_WINGS))
    return [
        check(_blank(path, picture, number), wing, sheet, picture.size)
        for number, wing in enumerate(sheet, 1)
    ]


def _name(path: str) -> str:
    return PurePosixPath(path).name.casefold()


class Sample:
    """Pictures and tables that came together. A wing that both have counts once, as the table's."""

    def __init__(self, paths: Sequence[str], loose: str, copies: Mapping[str, str]) -> None:
        self.pictures = [path for path in paths if suffix(path) not in TABLES]
        self._grouping, self._tables = Grouping(paths, loose), list[Reading]()
        self._names = {path: {_name(path)} for path in paths}
        for copy, original in copies.items():
            self._names[original].add(_name(copy))
        self._namesakes = Counter(name for path in self.pictures for name in self._names[path])
        self._rows: dict[str, list[Wing]] = defaultdict(list)
        self._seen: set[object] = set()
        self._placed: set[Wing] = set()

    def add_table(self, table: Reading) -> None:
        """Without the rows that an earlier table has too."""
        keys = {w: (w.file.casefold(), fingerprint(w)) for w in table.wings}
        rows = [w for w in table.wings if keys[w] not in self._seen]
        self._seen |= {key for wing, key in keys.items() if not wing.given}
        rows = self._grouping.of_table(table.path, rows)
        self._tables.append(replace(table, wings=rows))
        for row in rows:
            self._rows[row.file.casefold()].append(row)

    def _naming(self, path: str) -> list[Wing]:
        return [row for name in sorted(self._names[path]) for row in self._rows.get(name, ())]

    def needs_measuring(self, path: str) -> bool:
        """A name is enough only for another program's landmarks, and only if no other has it.

        Our own rows may be of last year's `hive1.jpg`, and measuring shows whether they are.
        """
        rows = self._naming(path)
        shared = any(self._namesakes[name] > 1 for name in self._names[path])
        return not rows or shared or any(row.origin == "measured" for row in rows)

    def on_picture(self, path: str, size: Size, measured: Sequence[Wing]) -> Reading:
        rows = self._naming(path)
        if rows and self.needs_measuring(path):
            free = [row for row in rows if row not in self._placed]
            found = set(map(Twins(free, any_name=True).of, measured))
            rows = [row for row in free if row in found]
        self._placed.update(rows)
        placed = [with_crop(y_up.on_picture(row, size), size, len(rows) == 1) for row in rows]
        others = {row.colony for row in self._naming(path)}
        wings = self._grouping.of_picture(path, placed or measured, others)
        return Reading(path, wings, "" if wings else NO_WING)

    def tables(self, done: Iterable[str] = ()) -> list[Reading]:
        """With the rows that are on no picture. Those for the pictures `done` are left out."""
        repeats = {row for path in done for row in self._naming(path)} - self._placed
        return [
            Reading(
                table.path,
                [row for row in table.wings if row not in self._placed and row not in repeats],
                table.problem if repeats.isdisjoint(table.wings) else PICTURES_DONE,
            )
            for table in self._tables
        ]


async def discover(
    host: Host,
    paths: Sequence[str],
    loose: str = LOOSE,
    done: Collection[str] = (),
    copies: Mapping[str, str] | None = None,
) -> Sample:
    """Reads the tables. `copies` gives, for files that were left out, the path that they repeat."""
    sample = Sample(paths, loose, copies or {})
    tables = [path for path in paths if suffix(path) in TABLES and path not in done]
    # Our own table goes first, since it has the user's decisions.
    for path in sorted(tables, key=lambda path: _name(path) != "wings.csv"):
        try:
            sample.add_table(Reading(path, await _read_table(host, path)))
        except InputError as error:
            sample.add_table(Reading(path, problem=error.message))
    return sample


async def side_by_side(host: Host, work: Callable[[], Awaitable[None]]) -> None:
    """Run as many copies of `work` as the host has room for. If one fails, the others end first."""
    ends = await asyncio.gather(*(work() for _ in range(host.concurrency)), return_exceptions=True)
    for end in ends:
        if end:
            raise end


async def run(
    host: Host,
    paths: Sequence[str],
    report: Callable[[Reading], Awaitable[None]],
    loose: str = LOOSE,
    done: frozenset[str] = frozenset(),
) -> None:
    """Report each file as it is finished. A bad file is a reading with a problem.

    Files in `done` are not read, but still count in the naming of colonies.
    """
    sample = await discover(host, paths, loose, done)
    waiting = (path for path in sample.pictures if path not in done)

    async def work() -> None:
        for path in waiting:
            picture = None
            try:
                picture = await host.open(path)
                wings = await process(host, path, picture) if sample.needs_measuring(path) else []
                await report(replace(sample.on_picture(path, picture.size, wings), picture=picture))
            except InputError as error:
                await report(Reading(path, problem=error.message))
            finally:
                if picture:
                    await picture.close()

    await side_by_side(host, work)
    for table in sample.tables(done.intersection(sample.pictures)):
        await report(table)


async def add_wing(path: str, picture: Picture, ends: Floats, number: int) -> Wing:
    """Measure a missed wing between `ends` [2, 2]: its tip and base in the picture's pixels."""
    wing = await measure.measure_between(picture, *ends)
    checked = check(_blank(path, picture, number), wing, [], picture.size)
    # The user says that it is a wing, so it is theirs to correct rather than rejected.
    return replace(checked, status="review") if checked.status == "rejected" else checked
