import cmath
import random

import numpy as np
import pytest

from beelens.entrance import registration, thumbnails
from beelens.entrance.chunk import as_points
from beelens.entrance.zones import Layout, Zone
from tests.core.flights import DOOR, SIZE


def blotches(seed):
    chance = random.Random(seed)
    field = np.array([chance.uniform(40, 220) for _ in range(60 * 60)]).reshape(60, 60)
    return lambda z: thumbnails.sampled(field, (z - 320 - 240j) / 20)


def shot(scene, size=SIZE, turn=1, shift=0):
    """The picture that has the scene's point z at turn z + shift."""
    view = registration.view(size)
    scale, middle = thumbnails.placement(view)
    grey = scene((middle + scale * thumbnails.grid(view.size[::-1]) - shift) / turn)
    return np.repeat(grey[..., None], 3, 2).astype(np.uint8), size


@pytest.mark.parametrize(
    ("size", "turn", "shift"),
    [
        pytest.param(SIZE, 1, 0, id="not moved"),
        pytest.param(SIZE, cmath.rect(1.1, 0.1), 60 - 90j, id="nearer, turned and aside"),
        pytest.param((1280, 720), 2, -130j, id="another size and shape"),
    ],
)
def test_a_layout_follows_a_camera_that_was_put_back_in_other_light(size, turn, shift):
    scene = blotches(0)
    later = shot(lambda z: scene(z) * np.where(z.real < 250, 0.4, 0.9), size, turn, shift)
    moved = Layout(DOOR, None, (Zone("line", DOOR[:2]),)).moved(
        registration.register(*shot(scene), *later)
    )
    assert abs(as_points(moved.entrance) - turn * as_points(DOOR) - shift).max() < 4 * abs(turn)
    assert (moved.ramp, moved.zones[0].points.tolist()) == (None, moved.entrance[:2].tolist())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param(blotches(0), blotches(1), id="another hive"),
        pytest.param(blotches(0), lambda z: 0 * z.real, id="night"),
        pytest.param(*[lambda z: 120 + 80 * np.sin(z.real / 8)] * 2, id="only ribs"),
    ],
)
def test_views_that_do_not_settle_it_give_no_map(before, after):
    assert registration.register(*shot(before), *shot(after)) is None
