"""Compares the pose model's bees in the browser and in Python."""

import numpy as np
from PIL import Image

from beelens.entrance.bees import COLUMNS
from beelens.entrance.framing import pose_view
from beelens.native.views import take
from parity.browser import Probe
from parity.compare import close, encoded, same_pixels
from training.entrance.pose_task import one_look
from training.raster import Raster
from training.task import Predict

TOLERANCE = 0.05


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
