"""Questions that the app asks about stored wings, and about folders."""

import json
from base64 import b64decode, b64encode
from dataclasses import replace
from functools import cache
from importlib.resources import files

import numpy as np

from beelens.browser.records import Json
from beelens.core.geometry import transform
from beelens.media import folders
from beelens.wings import exports, ranking
from beelens.wings.anatomy import TEMPLATE
from beelens.wings.app.records import to_colony, to_summary, to_wing
from beelens.wings.classifier import References
from beelens.wings.colony import summarise
from beelens.wings.formats import classifier_json, colonies_csv, dw_xml, wings_csv
from beelens.wings.pose import Pose
from beelens.wings.report import page
from beelens.wings.standards import STANDARDS, Standard


@cache
def _shipped() -> References:
    return classifier_json.read(files("beelens").joinpath("classifiers.json").read_bytes())


def standards(edited: list[Json]) -> list[Standard]:
    """The usual standards, with the user's in their place."""
    return list(
        ({s.name: s for s in STANDARDS} | {s["name"]: Standard(**s) for s in edited}).values()
    )


def describe(wings: list[Json]) -> list[Json]:
    """What follows from each wing's record."""
    return [
        {
            "used": wing.used,
            "urgency": wing.urgency,
            "doubtful": wing.doubts > 1,
            "indices": [
                (name, page.number(getattr(wing.shown_indices, index), decimals))
                for index, (name, decimals) in page.INDICES.items()
            ],
        }
        for wing in map(to_wing, wings)
    ]


def expected(wing: Json) -> object:
    """Where a typical wing in this one's place has its landmarks."""
    pose = Pose.usable(to_wing(wing).landmarks)
    return pose and transform(pose.affine, TEMPLATE)


def summary(colony: Json, edited: list[Json]) -> object:
    return summarise(to_colony(colony), standards(edited), _shipped())


def rank(summaries: list[Json], standard: str | None) -> object:
    return ranking.rank([to_summary(record) for record in summaries], standard)


def report(
    colony: Json,
    links: list[str],
    edited: list[Json],
    standard: str | None,
    classifiers: list[Json],
) -> str:
    sample = to_colony(colony)
    own = tuple(dw_xml.read(file["name"], b64decode(file["base64"])) for file in classifiers)
    chosen = [known for known in standards(edited) if standard in (None, known.name)]
    return page.article(
        sample, chosen, replace(_shipped(), own=own), dict(zip(sample.wings, links, strict=True))
    )


def classes(name: str, base64: str) -> list[str]:
    return dw_xml.read(name, b64decode(base64)).classes


def _file(name: str, data: bytes) -> Json:
    return {"name": name, "base64": b64encode(data).decode()}


def wings_file(kind: str, colonies: list[bytes]) -> Json:
    wings = [wing for colony in colonies for wing in to_colony(json.loads(colony)).wings]
    return _file(
        *(("wings.csv", wings_csv.write(wings)) if kind == "csv" else exports.table(kind, wings))
    )


def colonies_file(summaries: list[Json], standard: str | None) -> Json:
    ranked = ranking.rank([to_summary(record) for record in summaries], standard)
    return _file("colonies.csv", colonies_csv.write(ranked))


def wing_pictures(colony: Json, crops: list[Json]) -> list[Json]:
    pictures = exports.WingPictures()
    return [
        _file(*pictures.file(wing, b64decode(crop["base64"]), np.array(crop["to_picture"])))
        for wing, crop in zip(to_colony(colony).wings, crops, strict=True)
        if wing.used and crop
    ]


def from_folder(paths: list[str]) -> list[str]:
    return folders.from_folder(paths)


def with_suffix(paths: list[str], suffixes: list[str]) -> list[str]:
    return folders.with_suffix(paths, suffixes)
