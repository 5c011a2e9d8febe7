"""Compares the pose model's bees in the browser and in Python."""

import numpy as np
from PIL import Image

from beelens.core.geometry import distances
from beelens.entrance.bees import COLUMNS, SURE, Bees
from beelens.entrance.framing import pose_view, tiles
from beelens.native.views import take
from parity.browser import Probe
from parity.compare import close, encoded, same_pixels
from training.entrance.pose_task import one_look
from training.raster import Raster
from training.task import Predict

TOLERANCE = 0.05
# The teacher rounds its activations to bytes, so a last digit can move a whole step.
TEACHER_SCORE, TEACHER_PIXELS = 0.06, 2.0


def same_bees(
    probe: Probe, model: Predict, name: str, image: Raster, scale: float, turn: int = 0
) -> int:
    """Raises `ParityError` unless the view's pixels and bees agree. Gives the number of bees."""
    picture = Image.fromarray(image)
    view, _ = pose_view(picture.size, scale, turn)
    pixels, file = take(picture, view), encoded(picture)
    same_pixels(name, pixels, probe.take_colour(file, [view])[0])
    ours, [theirs] = one_look(model, pixels), probe.run("pose", file, [view])
    close(name, "bee", ours.rows, np.reshape(theirs["bees"], (-1, COLUMNS)), TOLERANCE)
    return len(ours)


def same_teachers_bees(probe: Probe, model: Predict, name: str, image: Raster, scale: float) -> int:
    """Each side's sure bees must be among the other's, in every tile. Gives their number."""
    picture, count = Image.fromarray(image), 0
    views = [tile.view for tile in tiles(picture.size, scale)]
    for view, outputs in zip(views, probe.run("teacher", encoded(picture), views), strict=True):
        sides = one_look(model, take(picture, view)), Bees.from_rows(outputs["bees"])
        for one, other in (sides, sides[::-1]):
            if not len(sure := one[one.score > SURE + 2 * TEACHER_SCORE]):
                continue
            gaps = distances(sure.centre[:, None], other.centre)
            same = other[gaps.argmin(1)] if len(other) else other
            close(name, "score", sure.score[:, None], same.score[:, None], TEACHER_SCORE)
            close(name, "centre", sure.centre, same.centre, TEACHER_PIXELS)
            close(name, "head", sure.head, same.head, 2 * TEACHER_PIXELS)
        count += int((sides[0].score > SURE).sum())
    return count
