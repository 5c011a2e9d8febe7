"""The wing job: from files to wings, each in its colony."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from beelens.core.errors import InputError
from beelens.core.geometry import Floats
from beelens.core.ports import Host, Picture
from beelens.media.folders import TABLES, suffix
from beelens.wings import find, measure
from beelens.wings.check import check, check_imported
from beelens.wings.crops import with_crop
from beelens.wings.formats import dw_png, identifly_csv, index_table, tps, wings_csv, y_up
from beelens.wings.grouping import Grouping
from beelens.wings.wing import Wing

# Oleksa's table of 26,481 wings is 5 MB.
MAX_TABLE_BYTES = 100_000_000
# A `.dw.png` shows one wing. A larger PNG is a scan, and is not searched for landmarks.
MAX_DW_PNG_BYTES = 40_000_000
NO_WING = "no honey bee forewing was found in it"
PICTURES_DONE = (
    "its landmarks for pictures that were read before are not imported. To replace those wings, "
    "delete their colony first"
)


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
        raise InputError(f"it is larger than the {MAX_TABLE_BYTES // 10**6} MB that a table may be")
    readers = (wings_csv.read, identifly_csv.read, index_table.read)
    for read in (tps.read,) if suffix(path) == ".tps" else readers:
        if wings := read(name, data):
            return [check_imported(wing) for wing in wings]
    raise InputError("it has no rows under columns x1, y1, ... x19, y19, or under a cubital index")


async def _read_picture(host: Host, path: str, picture: Picture) -> list[Wing]:
    data = await host.read(path, MAX_DW_PNG_BYTES) if suffix(path) == ".png" else None
    if data and (held := dw_png.read(PurePosixPath(path).name, data)):
        return [with_crop(check_imported(held), picture.size, alone=True)]
    sheet = await measure.measure_all(picture)
    if len(sheet) > find.MAX_WINGS:
        raise InputError(f"it shows more than {find.MAX_WINGS} wings. Scan fewer at a time")
    return [
        check(_blank(path, picture, number), wing, sheet, picture.size)
        for number, wing in enumerate(sheet, 1)
    ]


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
    loose: str = "Wings",
    done: frozenset[str] = frozenset(),
) -> None:
    """Report each file as it is finished. A bad file is a reading with a problem.

    Where a table gives the landmarks of a picture that came with it, they are put on that picture.
    Files in `done` are not read, but still count in the naming of colonies.
    """
    grouping = Grouping(paths, loose)
    pictures = [path for path in paths if suffix(path) not in TABLES]
    namesakes = defaultdict(list)
    for path in pictures:
        namesakes[PurePosixPath(path).name].append(path)
    placed: dict[str, list[Wing]] = defaultdict(list)
    for path in (path for path in paths if suffix(path) in TABLES and path not in done):
        try:
            wings = grouping.of_table(path, await _read_table(host, path))
        except InputError as error:
            await report(Reading(path, problem=str(error)))
            continue
        rest: list[Wing] = []
        for wing in wings:
            own = namesakes[wing.file]
            (placed[own[0]] if len(own) == 1 else rest).append(wing)
        repeats = [placed.pop(picture) for picture in done & placed.keys()]
        await report(Reading(path, rest, PICTURES_DONE if repeats else ""))

    waiting = (path for path in pictures if path not in done)

    async def work() -> None:
        for path in waiting:
            picture = None
            try:
                picture = await host.open(path)
                size, alone = picture.size, len(placed[path]) == 1
                wings = [with_crop(y_up.on_picture(w, size), size, alone) for w in placed[path]]
                wings = grouping.of_picture(path, wings or await _read_picture(host, path, picture))
                await report(Reading(path, wings, "" if wings else NO_WING, picture))
            except InputError as error:
                await report(Reading(path, placed[path], str(error)))
            finally:
                if picture:
                    await picture.close()

    await side_by_side(host, work)


async def add_wing(path: str, picture: Picture, ends: Floats, number: int) -> Wing:
    """Measure a missed wing between `ends` [2, 2]: its tip and base in the picture's pixels."""
    wing = await measure.measure_between(picture, *ends)
    checked = check(_blank(path, picture, number), wing, [], picture.size)
    # The user says that it is a wing, so it is theirs to correct rather than rejected.
    return replace(checked, status="review") if checked.status == "rejected" else checked
