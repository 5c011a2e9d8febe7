"""Questions that the app asks about stored wings.

A wing's fields are part of the stored format (docs/formats.md). Changing one needs a migration.
"""

import json
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from beelens.browser.bridge import Report
from beelens.browser.host import BrowserHost
from beelens.browser.outputs import Output, listed
from beelens.browser.records import typed
from beelens.core.geometry import Floats, transform
from beelens.core.messages import Message
from beelens.wings import exports, ranking
from beelens.wings.anatomy import TEMPLATE
from beelens.wings.classifier import References
from beelens.wings.colony import Colony, Summary, summarise
from beelens.wings.formats import classifier_json, dw_xml
from beelens.wings.outputs import OF_RANKING, OF_WINGS
from beelens.wings.pose import Pose
from beelens.wings.report import page
from beelens.wings.standards import STANDARDS, Standard
from beelens.wings.wing import Wing


@dataclass(frozen=True)
class Description:
    used: bool
    urgency: float
    reason: str
    doubtful: list[bool]
    indices: list[tuple[str, str]]


@cache
def _shipped() -> References:
    return classifier_json.read(files("beelens").joinpath("classifiers.json").read_bytes())


def _named(colony: Colony) -> Colony:
    return replace(colony, wings=[replace(wing, colony=colony.name) for wing in colony.wings])


def standards(edited: list[Standard]) -> list[Standard]:
    """The usual standards, with the user's in their place."""
    own = [replace(standard, source=Message("wings.own-standard")) for standard in edited]
    return list({standard.name: standard for standard in (*STANDARDS, *own)}.values())


def describe(wings: list[Wing]) -> list[Description]:
    """What follows from each wing's record."""
    return [
        Description(
            *(wing.used, wing.urgency, wing.reason, (wing.doubts > 1).tolist()),
            [
                (name, page.number(getattr(wing.shown_indices, index), decimals))
                for index, (name, decimals) in page.INDICES.items()
            ],
        )
        for wing in wings
    ]


def expected(wing: Wing) -> Floats | None:
    """Where a typical wing in this one's place has its landmarks."""
    pose = Pose.usable(wing.landmarks)
    return transform(pose.affine, TEMPLATE) if pose else None


def summary(colony: Colony, edited: list[Standard]) -> Summary:
    return summarise(colony, standards(edited), _shipped())


def rank(summaries: list[Summary], standard: str | None) -> ranking.Ranking:
    return ranking.rank(summaries, standard)


def report(
    colony: Colony,
    links: list[str],
    edited: list[Standard],
    standard: str | None,
    classifiers: dict[str, bytes],
) -> str:
    own = tuple(dw_xml.read(name, data) for name, data in classifiers.items())
    chosen = [known for known in standards(edited) if standard in (None, known.name)]
    return page.article(
        colony, chosen, replace(_shipped(), own=own), dict(zip(colony.wings, links, strict=True))
    )


async def classes(host: BrowserHost, report: Report[None], name: str) -> list[str]:
    return dw_xml.read(name, await host.part(name, 0, dw_xml.MAX_BYTES + 1)).classes


def outputs() -> list[Output]:
    return listed("wings", [*OF_WINGS, *OF_RANKING, "wings-dw-png.zip"])


def write(
    name: str, colonies: list[bytes], summaries: list[Summary], standard: str | None
) -> bytes:
    """Each colony comes as JSON of its own, since all at once would freeze the page."""
    if name in OF_RANKING:
        return OF_RANKING[name](ranking.rank(summaries, standard))
    samples = (_named(typed(Colony, json.loads(colony))) for colony in colonies)
    return OF_WINGS[name]([wing for sample in samples for wing in sample.wings])


def wing_pictures(colony: Colony, crops: list[tuple[bytes, Floats] | None]) -> dict[str, bytes]:
    """`crops` are PNGs, each with its map to the user's picture."""
    pictures, wings = exports.WingPictures(), _named(colony).wings
    return dict(
        pictures.file(wing, *crop)
        for wing, crop in zip(wings, crops, strict=True)
        if wing.used and crop
    )
