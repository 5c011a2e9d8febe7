"""The browser's letterbox and views against Pillow's, bit for bit."""

import re

import numpy as np
import pytest
from PIL import Image

from beelens.core.geometry import similarity
from beelens.core.views import Region, View, letterbox, overview
from beelens.native.views import take
from beelens.wings.measure import CANVAS
from parity.browser import Probe, hosted, pixel_worker
from parity.compare import ParityError, encoded, same_pixels


def published_letterbox(picture):
    """The steps on the card of Apiala's model, with Pillow and numpy alone."""
    grey = picture.convert("L")
    scale = min(768 / grey.width, 256 / grey.height)
    size = [max(1, round(side * scale)) for side in grey.size]
    levels = np.asarray(grey)
    rim = np.hstack([*levels[[0, -1]], *levels.T[[0, -1]]])
    canvas = Image.new("L", (768, 256), round(rim.mean()))
    canvas.paste(grey.resize(size, Image.Resampling.BILINEAR))
    return np.asarray(canvas)


def seeded(seed, count, low, high):
    return [
        tuple(size) for size in np.random.default_rng(seed).integers(low, high, (count, 2)).tolist()
    ]


SIZES = {
    "enlarging": seeded(0, 200, 2, (768, 256)),
    "shrinking": seeded(1, 150, (769, 100), (1400, 600)),
    "tall": seeded(2, 50, (1, 257), (40, 3000)),
    "1 px wide": seeded(3, 25, 1, (2, 2000)) + seeded(4, 25, 1, (4000, 2)) + [(1, 1)],
    "size ends in .5": [(1536, h) for h in range(1, 100, 4)]
    + [(w, 512) for w in range(3, 500, 20)],
    "exact": [(768, 256), (768, 100), (100, 256)],
}


def noise(size, seed):
    shape = (size[1], size[0], 3)[: 2 + seed % 2]
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, shape, np.uint8))


def check(probe, picture):
    view, _ = letterbox(picture.size, CANVAS)
    expected = published_letterbox(picture)
    assert (take(picture.convert("L"), view) == expected).all()
    place = f"letterbox of {picture.mode} {picture.width}x{picture.height}"
    same_pixels(place, expected, probe.take(encoded(picture), [view])[0])


def test_there_are_500_sizes():
    assert len({size for sizes in SIZES.values() for size in sizes}) >= 500


@pytest.mark.parametrize("kind", SIZES)
def test_letterbox(probe, kind):
    for seed, size in enumerate(SIZES[kind]):
        check(probe, noise(size, seed))


@pytest.mark.parametrize("level", [0, 1, 100, 101, 254])
def test_border_mean_that_ends_in_a_half(probe, level):
    halves = np.full((40, 60), level, np.uint8)
    halves[:, 30:] += 1
    check(probe, Image.fromarray(halves))


def test_turned_reduced_and_inverted_views(probe):
    rng, picture = np.random.default_rng(0), noise((1100, 700), 0)
    views = [overview(picture.size, side, 16) for side in (56, 96, 240, 600, 1400)]
    for _ in range(60):
        corners = rng.uniform(-200, 1200, (2, 2))
        region = Region.around(corners, picture.size, rng.uniform(1, 20))
        resized = region.reduced if rng.random() < 0.5 else region.resized(rng.uniform(0.1, 1))
        pose = similarity(
            rng.uniform(0.3, 4),
            rng.uniform(0, 7),
            np.array([150, 60]),
            corners.mean(0),
            rng.random() < 0.5,
        )
        views.append(View.through(region, resized, (300, 120), pose, bool(rng.random() < 0.3)))
    for view, pixels in zip(views, probe.take(encoded(picture), views), strict=True):
        same_pixels(str(view), take(picture, view), pixels)


def test_a_letterbox_wrong_by_one_grey_level_is_caught(browser, tmp_path):
    """The built code is altered to round the border's mean as JavaScript does."""
    name, worker = pixel_worker()
    broken, changes = re.subn(r"%1===?\.5\?", "%1==2?", worker)
    assert changes == 1
    (tmp_path / "worker.js").write_text(broken, encoding="utf-8")
    with hosted({name: tmp_path / "worker.js"}) as address, browser.new_context() as context:
        probe = Probe(context.new_page(), address)
        with pytest.raises(
            ParityError, match=r"L 60x40: .* x=384, y=0, .* 100 and the browser 101"
        ):
            test_border_mean_that_ends_in_a_half(probe, 100)
