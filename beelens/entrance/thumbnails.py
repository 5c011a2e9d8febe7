"""Small views of a whole frame, which are all that the core sees of its pixels."""

from functools import lru_cache

import numpy as np

from beelens.core.geometry import Floats
from beelens.core.views import Region, Size, View
from beelens.entrance.chunk import Points

PIXELS = 4000


def thumbnail(picture: Size, pixels: int = PIXELS) -> View:
    scale = min(1, (pixels / (picture[0] * picture[1])) ** 0.5)
    region = Region.around(np.array([(0, 0), picture]), picture, 1 / scale)
    width, height = (max(8, side) for side in region.resized(scale))
    return View(region, (width, height), (width, height))


def placement(view: View) -> tuple[float, complex]:
    """The picture's pixels per pixel of the view, and the picture's point at the view's centre."""
    to_picture, (width, height) = view.to_picture, view.size
    middle = complex(*(to_picture @ ((width - 1) / 2, (height - 1) / 2, 1)))
    return float(to_picture[0, 0] + to_picture[1, 1]) / 2, middle


@lru_cache(32)
def _blurring(count: int, sigma: float) -> Floats:
    weights = np.exp(-0.5 * ((np.arange(count)[:, None] - np.arange(count)) / sigma) ** 2)
    return np.asarray(weights / weights.sum(1, keepdims=True))


def blurred(grey: Floats, sigma: float, clear: Floats | None = None) -> Floats:
    """Pixels where `clear` is 0 have no part in it."""
    if clear is not None:
        return blurred(grey * clear, sigma) / (blurred(clear, sigma) + 1e-9)
    return _blurring(grey.shape[0], sigma) @ grey @ _blurring(grey.shape[1], sigma).T


def grid(shape: tuple[int, ...]) -> Points:
    """Each pixel's place from the centre."""
    y, x = (np.arange(side) - (side - 1) / 2 for side in shape)
    return np.asarray(x + 1j * y[:, None])


def sampled(grey: Floats, places: Points) -> Floats:
    """Bilinearly, at places from the centre. NaN outside."""
    height, width = grey.shape
    at = places + complex(width - 1, height - 1) / 2
    x, y = at.real.clip(0, width - 1.001), at.imag.clip(0, height - 1.001)
    left, top, flat = x.astype(np.intp), y.astype(np.intp), grey.ravel()
    corner, right, low = top * width + left, x - left, y - top
    upper = flat[corner] * (1 - right) + flat[corner + 1] * right
    lower = flat[corner + width] * (1 - right) + flat[corner + width + 1] * right
    return np.where(abs(x + 1j * y - at) < 0.01, upper + (lower - upper) * low, np.nan)
