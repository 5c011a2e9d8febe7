"""The hive or camera that a file belongs to, by its path."""

import re
from collections.abc import Iterable

from beelens.media.clock import without_time
from beelens.media.folders import short_names, suffix
from beelens.media.footage import VIDEOS

UNNAMED = "camera"
# Folders that name a day or a kind of file, or that a camera makes on its card.
_NO_SITE = re.compile(
    r"dcim|\d{3}[a-z_]\w{4}|private|avchd|bdmv|stream|m4root|camera roll"
    r"|(day|tag|jour|week)[-_ ]?\d+|\d\d[-_.]\d\d([-_.]\d\d(\d\d)?)?|20\d\d[-_.][01]\d"
    r"|frames|images|pictures|photos|videos?|movies|clips?|footage|recordings|time-?lapse|\.?",
    re.IGNORECASE,
)
_DATES = re.compile(
    r"(?<!\d)20\d\d[-_. ]?(0\d|1[012])[-_. ]?[0-3]\d"
    r"([-_T ]?\d\d[-_.]?\d\d([-_.]?\d\d)?|[-_T ][012]\d)?(?!\d)"
)
# A folder each for the year, month, day and perhaps hour, or a year's folder of dated ones.
_CALENDAR = re.compile(r"(?<![^/])20\d\d(/[01]\d/[0-3]\d(/[012]\d)?(?![^/])|(?=/20\d\d[-_.]?[01]))")
_NAMED = re.compile(
    r"(?i:(?<![a-z])(cam|camera|hive|colony))"
    r"([-_ ]?\d{1,3}(?!\d|[-.]\d\d[-.]\d{4})|([-_ ][A-Za-z]|(?<=[a-z])[A-Z])(?![A-Za-z]))"
)


def named_in(name: str) -> str:
    """Such as the `cam3` or `hive-B` of a file's name."""
    found = _NAMED.search(without_time(name))
    return found[0] if found else ""


def site_path(folder: str, named: str = "") -> str:
    """The folder without its days and the like, and then the site that a file's name gives."""
    parts = [
        _DATES.sub("", part).strip("-_. ") if _DATES.search(part) else part
        for part in _CALENDAR.sub("", folder).split("/")
    ]
    parts = [part for part in parts if not _NO_SITE.fullmatch(part)]
    if named and parts[-1:] != [named]:
        parts.append(named)
    return "/".join(parts) or UNNAMED


def site_of(path: str) -> str:
    folder, _, name = path.rpartition("/")
    return site_path(folder, named_in(name) if suffix(name) in VIDEOS else "")


def site_names(paths: Iterable[str]) -> dict[str, str]:
    """By path. Sites of one name are told apart by the folders above them."""
    sites = {path: site_of(path) for path in paths}
    names = short_names(sites.values())
    return {path: names[site] for path, site in sites.items()}
