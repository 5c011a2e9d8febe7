"""The pictures and recordings among the files that a user has dropped."""

from dataclasses import dataclass

from beelens.browser.bridge import Report
from beelens.browser.host import BrowserHost
from beelens.core.errors import InputError
from beelens.entrance import job
from beelens.media import footage, sites
from beelens.media.folders import PICTURES, natural_order, suffix, with_suffix
from beelens.media.identity import content_id, distinct
from beelens.media.recordings import find_recordings

# A file's path and its content's id.
Identified = tuple[str, str]


@dataclass(frozen=True)
class Filmed:
    name: str
    # Its hive, if the paths name one.
    site: str
    clips: list[Identified]


@dataclass(frozen=True)
class Found:
    pictures: list[Identified]
    recordings: list[Filmed]
    # By path.
    problems: dict[str, str]
    # The hash of the model that counts.
    model: str


async def discover(
    host: BrowserHost, report: Report[None], paths: list[str], folders: list[list[str]]
) -> Found:
    """A file that was picked by itself is tried as a video unless it is named as a picture."""
    inside = {path for folder in folders for path in folder}
    wanted = sorted(set(paths) - inside, key=natural_order)
    wanted += with_suffix(inside, PICTURES | footage.VIDEOS)
    found, problems = await find_recordings(host, [p for p in wanted if suffix(p) not in PICTURES])
    pictures = []
    for path in await distinct(host, (p for p in wanted if suffix(p) in PICTURES)):
        try:
            pictures.append((path, await content_id(host, path)))
        except InputError as error:
            problems[path] = error.message
    recordings = [
        Filmed(
            one.name,
            "" if one.site == sites.UNNAMED else one.site,
            [(path, await content_id(host, path)) for path in one.paths],
        )
        for one in found
    ]
    return Found(pictures, recordings, problems, host.release(job.MODEL).sha256)
