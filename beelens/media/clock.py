"""The one reader of times: the user's word, else EXIF or the container, else the name.

Times are those of a clock at the place, with its offset from UTC where that is known.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone

from beelens.core.errors import InputError
from beelens.core.messages import Message

EPOCH = datetime(1970, 1, 1)
_DATE = r"(?<!\d)(20\d\d)[-_.: ]?(\d\d)[-_.: ]?(\d\d)"
_BETWEEN = r"(?:[-_T ]{0,3}| at |, )"
_HALF = r"(?:[-_\s]?([AaPp])\.?[Mm](?![A-Za-z]))"
_FRACTION = r"(?:(?:\.|(?=\d{3}(?!\d)))(\d{1,6}))?"
_MOMENTS = [
    re.compile(rf"{_DATE}{_BETWEEN}{clock}(?!\d){_HALF}?")
    for clock in (
        rf"(\d\d|(?<!\d)\d(?=[.:h]))[-_.:h]?(\d\d)[-_.:m]?(\d\d){_FRACTION}",
        # Without seconds, only marks between the numbers tell a time from a counter.
        r"(?<!\d)(\d\d?)[-.:h](\d\d)()()(?![-.:]\d)",
    )
]
_TYPED = re.compile(rf"(\d\d?)(?::(\d\d)(?::(\d\d)(?:\.(\d{{1,6}}))?)?|(?=\s?[AaPp])){_HALF}?\.?")
_STATED = re.compile(r"(2\d{3}-\d\d-\d\d[T ]\d\d:\d\d:\d\d)(?:\.\d+)?(Z|[+-]\d\d:?\d\d)?")
# Zones differ from UTC by whole quarters of an hour. A camera names a file within a few seconds.
_ZONE_STEP, _FURTHEST_ZONE, _NAMING_SECONDS = 900, 14 * 3600, 4


def _time(hour: str, minute: str, second: str, fraction: str, half: str) -> time:
    hours = int(hour)
    if half and hours <= 12:
        hours = hours % 12 + 12 * (half in "Pp")
    return time(hours, int(minute or 0), int(second or 0), int(fraction.ljust(6, "0")))


def time_in(text: str) -> datetime | None:
    """Such as 2025_02_21_11_57_31, 20250221T115731250 or 2025-02-21 at 1.57.31 PM."""
    for pattern in _MOMENTS:
        for found in pattern.finditer(text):
            parts = found.groups("")
            with suppress(ValueError):
                return datetime.combine(date(*map(int, parts[:3])), _time(*parts[3:]))
    return None


def date_in(text: str) -> date | None:
    """The last date in a name or path, which may have a folder each for year, month and day."""
    text = re.sub(r"(?<![^/])(20\d\d)/(\d\d)/(\d\d)(?![^/])", r"\1-\2-\3", text)
    for parts in reversed(re.findall(_DATE + r"(?!\d)", text)):
        with suppress(ValueError):
            return date(*map(int, parts))
    return None


def time_of(path: str) -> datetime | None:
    """By a file's name, or by a name like `12-00-05` in the folder of a day."""
    folder, _, name = path.rpartition("/")
    if named := time_in(name):
        return named
    clock = re.search(r"(?<![\d.:-])\d\d?([-.:])\d\d\1\d\d(?!\d).*", name)
    return time_in(f"{day} {clock[0]}") if clock and (day := date_in(folder)) else None


def without_time(name: str) -> str:
    """What the files of one camera have in common, but for a counter."""
    for pattern in _MOMENTS:
        name = pattern.sub("*", name)
    return re.sub(r"(?<!\d)\d\d?([-.:])\d\d\1\d\d(?!\d)", "*", name)


def read_start(text: str) -> tuple[date | None, time]:
    """What a user typed: a date and a time, or a time of day alone."""
    text = text.strip()
    with suppress(ValueError):
        dated = re.fullmatch(r"(\d{4}-\d\d-\d\d)(?:T|,? +| at )(.*)", text)
        day = date.fromisoformat(dated[1]) if dated else None
        if typed := _TYPED.fullmatch(dated[2] if dated else text):
            clock = _time(*typed.groups(""))
        elif len(text) > 10:
            moment = time_in(text) or datetime.fromisoformat(text)
            day, clock = moment.date(), moment.time()
        else:
            raise ValueError(text)
        if not day or 1970 < day.year < 2200:
            return day, clock
    raise InputError(Message("media.bad_start", text=text[:40]))


def stated(tags: Mapping[str, str]) -> datetime | None:
    """By a video's container. Apple's tag keeps the zone. An unset clock says 1904 or 1970."""
    text = tags.get("com.apple.quicktime.creationdate") or tags.get("creation_time", "")
    with suppress(ValueError):
        if found := _STATED.match(text):
            return datetime.fromisoformat(found[1] + (found[2] or ""))
    return None


def started(tags: Mapping[str, str], path: str = "", duration: float = 0) -> datetime | None:
    """When a video began. Most containers state UTC, and Android's the time at which it ended.

    A name with the same moment on another clock gives the zone. Otherwise it is this device's.
    """
    moment, named = stated(tags), time_of(path)
    if not moment or moment.utcoffset() != timedelta(0):
        return moment or named
    if not named:
        return moment.astimezone()
    for lag in 0, duration:
        ahead = seconds(named) - seconds(moment) + lag
        zone = round(ahead / _ZONE_STEP) * _ZONE_STEP
        if abs(ahead - zone) <= _NAMING_SECONDS and abs(zone) <= _FURTHEST_ZONE:
            # A camera that knows no zone writes its one clock into both. A Pixel names in UTC.
            if zone or path.rpartition("/")[2].startswith("PXL_"):
                named = named.replace(tzinfo=timezone(timedelta(seconds=zone)))
            moment = named.replace(microsecond=0)
            break
    return moment if moment.utcoffset() else moment.astimezone()


def as_text(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None


def seconds(moment: datetime) -> float:
    """Since 1970, on the moment's own clock."""
    return (moment.replace(tzinfo=None) - EPOCH).total_seconds()
