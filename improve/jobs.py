"""What differs between improving the wing model and the pose model."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from beelens.core.views import letterbox
from beelens.entrance import find
from beelens.native.models import Model, as_input, shipped_releases
from beelens.native.views import take
from beelens.wings.measure import CANVAS
from parity.browser import Probe
from parity.compare import WEB_TOLERANCE, close, encoded
from parity.poses import same_bees
from training.entrance import data as photos
from training.entrance import pose_task
from training.task import Recipe, Report
from training.wings import data as wings

SPLIT = "last-quarter"
PARITY_PICTURES = 8


@dataclass(frozen=True)
class Job:
    stem: str
    recipe: Recipe
    count: Callable[[Path], int]
    # From the test's figures to an error, by its name.
    error: Callable[[Report], tuple[str, float]]
    options: Callable[[], dict[str, str]]
    parity: Callable[[Probe, Model, Path], None]


def _wing_pictures(folder: Path) -> Iterator[tuple[str, Image.Image]]:
    for wing in wings.read_wings(folder)[-PARITY_PICTURES:]:
        yield wing.wing.file, Image.fromarray(wing.load()[0])


def _wing_parity(probe: Probe, model: Model, folder: Path) -> None:
    for name, picture in _wing_pictures(folder):
        view, _ = letterbox(picture.size, CANVAS)
        result = probe.run_grey("landmarks", encoded(picture), view)
        points = model(as_input(take(picture, view)))["points"][0]
        theirs = np.reshape(result["points"], (-1, 2))
        close(name, "landmark", points, theirs, WEB_TOLERANCE)


def _pose_parity(probe: Probe, model: Model, folder: Path) -> None:
    labelled = photos.read_photos(folder)
    scale = find.VIDEO_LENGTH / photos.typical_length(labelled)
    for photo in labelled[-PARITY_PICTURES:]:
        same_bees(probe, model, photo.name, photo.image, scale)


def _headings() -> dict[str, str]:
    """Bees with only a box get the teacher's heading, so that the model does not unlearn them."""
    return {"teacher": str(shipped_releases()["teacher"]), "labels": "whole"}


JOBS = {
    "wings": Job(
        "landmarks",
        Recipe(500, 8, 5e-4, 0, "muon", warm_up=30),
        lambda folder: len(wings.read_wings(folder)),
        lambda figures: ("mean error in lab px", figures["overall"]["mean"]),
        dict,
        _wing_parity,
    ),
    "entrance": Job(
        "pose",
        Recipe(500, 16, 6e-4, 0, "muon", warm_up=30),
        lambda folder: len(photos.read_photos(folder)),
        pose_task.error,
        _headings,
        _pose_parity,
    ),
}
