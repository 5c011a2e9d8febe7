"""What surrounds a wing: paper, grids, writing, tape, dirt, and the camera that sees it.

Pictures here are optical density until `photograph`. `zoom` is pixels per lab px.
"""

import string

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from beelens.core.geometry import Floats
from training import raster
from training.raster import Raster, Shape, log_uniform


def _anywhere(rng: Generator, shape: Shape) -> Floats:
    return rng.uniform((0, 0), (shape[1], shape[0]))


def paper(rng: Generator, shape: Shape, zoom: float) -> Raster:
    density = raster.clouds(rng, shape, max(40, 700 * zoom)) * np.float32(rng.exponential(0.08))
    if rng.random() < 0.45:
        fibre = max(1.5, zoom * log_uniform(rng, 5, 90))
        density += raster.clouds(rng, shape, fibre) * np.float32(rng.exponential(0.045))
    return density


def _grid(rng: Generator, ink: Raster, zoom: float) -> None:
    """Millimetre paper, a ruler, or boxes drawn with a pen."""
    fine = rng.random() < 0.5
    pitch = zoom * (rng.choice([94, 94, 188, 470]) if fine else rng.uniform(400, 1100))
    width = zoom * (rng.uniform(4, 16) if fine else rng.uniform(15, 55))
    angle, origin = rng.uniform(0, np.pi), _anywhere(rng, ink.shape)
    reach, strength = float(np.hypot(*ink.shape)), rng.uniform(0.08, 0.35 if fine else 1)
    for turn in (0, np.pi / 2)[: rng.choice([1, 2, 2])]:
        along = np.array([np.cos(angle + turn), np.sin(angle + turn)])
        for offset in np.arange(-reach, reach, pitch):
            middle = origin + offset * np.array([-along[1], along[0]])
            line = np.array([middle - reach * along, middle + reach * along])
            raster.stroke(ink, line, width, strength)


def _writing(rng: Generator, ink: Raster, zoom: float) -> None:
    text = "".join(rng.choice(list(string.ascii_letters + 4 * string.digits), rng.integers(1, 7)))
    size = zoom * log_uniform(rng, 3, 30)
    x, y = _anywhere(rng, ink.shape).astype(int).tolist()
    weight = max(1, round(size * rng.uniform(1, 3)))
    font = int(rng.integers(8))
    cv2.putText(ink, text, (x, y), font, size, rng.uniform(80, 255), weight, cv2.LINE_AA)


def clutter(rng: Generator, shape: Shape, zoom: float, amount: float = 1) -> Raster:
    ink = raster.blank(shape)
    if rng.random() < 0.3 * amount:
        # The edge of tape or of a cover glass, or a drop of water.
        sheet = raster.blob(rng, _anywhere(rng, shape), zoom * log_uniform(rng, 150, 2500))
        sheet = sheet[:: rng.choice([1, 3])]
        raster.fill(ink, sheet, rng.exponential(0.07) % 1)
        raster.stroke(ink, sheet, zoom * rng.uniform(2, 12), rng.uniform(0, 0.5))
    if rng.random() < 0.3 * amount:
        _grid(rng, ink, zoom)
    if rng.random() < 0.15 * amount:
        _writing(rng, ink, zoom)
    for _ in range(rng.poisson(0.8)):
        steps = np.cumsum(rng.normal(0, 3, (12, 2)), axis=0) + rng.normal(0, 8, 2)
        fibre = _anywhere(rng, shape) + zoom * np.cumsum(steps, axis=0)
        raster.stroke(ink, fibre, zoom * rng.uniform(1, 4), rng.uniform(0.1, 0.6))
    for _ in range(int(rng.exponential(9))):
        speck = raster.blob(
            rng, _anywhere(rng, shape), zoom * (1 + rng.exponential(2.5 / zoom**0.7))
        )
        raster.fill(ink, speck, rng.uniform(0.1, 1))
    if rng.random() < 0.2:
        centre = _anywhere(rng, shape).astype(int).tolist()
        bubble = round(zoom * log_uniform(rng, 6, 120))
        cv2.circle(ink, centre, bubble, rng.uniform(30, 150), max(1, round(3 * zoom)), cv2.LINE_AA)
    return raster.coverage(ink) * np.float32(
        rng.uniform(0.5, 1.8) * rng.choice([1, 1, 1, 1, 1, -0.4])
    )


def photograph(rng: Generator, density: Raster, coarseness: float = 1) -> NDArray[np.uint8]:
    """Grey levels, from a sensor whose pixels are `coarseness` times as large as the picture's."""
    height, width = density.shape
    light: Raster = cv2.exp(-density) * np.float32(rng.uniform(0.3, 1.08))
    if coarseness > 1:
        size = (round(width / coarseness), round(height / coarseness))
        light = cv2.resize(raster.blur(light, 0.35 * coarseness), size)
    if rng.random() < 0.5:
        light = raster.blur(light, 0.4 + rng.exponential(0.35))
    if rng.random() < 0.3:
        amount = rng.uniform(0.3, 1.5)
        light = cv2.addWeighted(
            light, 1 + amount, raster.blur(light, rng.uniform(1, 2.5)), -amount, 0
        )
    noise = raster.white(rng, light.shape)
    grey = raster.to_bytes(cv2.addWeighted(light, 1, noise, rng.exponential(0.008), 0))
    if rng.random() < 0.3:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 92))]
        grey = np.asarray(
            cv2.imdecode(cv2.imencode(".jpg", grey, quality)[1], cv2.IMREAD_GRAYSCALE)
        )
    return np.asarray(cv2.resize(grey, (width, height)), dtype=np.uint8)
