"""Draws found bees and ramps, for the pictures of a release."""

from PIL import Image, ImageDraw

from beelens.entrance.bees import Bees
from beelens.entrance.ramp import Ramp
from training.raster import Raster


def draw(image: Raster, bees: Bees | None = None, ramp: Ramp | None = None) -> Image.Image:
    """A dot marks a bee's head, and a red edge the hive's side of the ramp."""
    picture = Image.fromarray(image)
    pen = ImageDraw.Draw(picture)
    for head, stinger in zip(bees.head, bees.stinger, strict=True) if bees else ():
        pen.line((*head, *stinger), "lime", 2)
        pen.circle(tuple(head), 3, "red")
    if ramp:
        pen.polygon(ramp.corners.ravel().tolist(), outline="lime", width=2)
        pen.line(ramp.corners[:2].ravel().tolist(), "red", 3)
    return picture
