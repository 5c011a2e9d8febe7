"""Takes the views that `beelens.core.views` describes, with Pillow."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from beelens.core.views import Region, View


def cut(picture: Image.Image, region: Region) -> Image.Image:
    box = (region.left, region.top, region.left + region.width, region.top + region.height)
    if region.reduction > 1:
        return picture.reduce(region.reduction, box)
    return picture if box == (0, 0, *picture.size) else picture.crop(box)


def _border_mean(image: Image.Image) -> tuple[int, ...]:
    width, height = image.size
    rows = [(0, 0, width, 1), (0, height - 1, width, height)]
    columns = [(0, 0, 1, height), (width - 1, 0, width, height)]
    border = b"".join(image.crop(box).tobytes() for box in rows + columns)
    channels = np.frombuffer(border, np.uint8).reshape(-1, len(image.getbands()))
    return tuple(round(total / len(channels)) for total in channels.sum(0).tolist())


def render(region: Image.Image, view: View) -> NDArray[np.uint8]:
    """[height, width], or [height, width, 3], from the view's region once it is cut."""
    fill = _border_mean(region)
    bilinear = Image.Resampling.BILINEAR
    resized = region if region.size == view.resized else region.resize(view.resized, bilinear)
    if view.matrix:
        canvas = resized.transform(
            view.size, Image.Transform.AFFINE, view.matrix, bilinear, fillcolor=fill
        )
    elif view.size == view.resized:
        canvas = resized
    else:
        canvas = Image.new(region.mode, view.size, fill)
        canvas.paste(resized)
    return np.asarray(ImageOps.invert(canvas) if view.inverted else canvas)


def take(picture: Image.Image, view: View) -> NDArray[np.uint8]:
    return render(cut(picture, view.region), view)
