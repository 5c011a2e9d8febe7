"""Geometry holds for any placement."""

from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beelens.core.geometry import compose, fit_similarity, inside, invert, similarity, transform
from beelens.core.views import letterbox
from beelens.entrance.bees import Bees
from beelens.entrance.framing import pose_view
from beelens.entrance.ramp import Ramp
from beelens.wings.anatomy import TEMPLATE
from beelens.wings.indices import indices

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
POINTS = st.tuples(st.floats(-5000, 5000), st.floats(-5000, 5000)).map(np.array)
MAPS = st.builds(similarity, st.floats(0.05, 20), st.floats(-7, 7), POINTS, POINTS, st.booleans())
SIZES = st.tuples(st.integers(1, 9000), st.integers(1, 9000))
ARROW = np.array([[0.0, 0], [100, 50], [0, 100], [30, 50]])


@seeded
@given(MAPS, MAPS)
def test_maps_compose_and_invert(first, second):
    there = transform(second, transform(first, TEMPLATE))
    assert transform(invert(compose(second, first)), there) == pytest.approx(TEMPLATE, abs=1e-5)


@seeded
@given(MAPS)
def test_a_similarity_is_recovered(affine):
    fitted = fit_similarity(TEMPLATE, transform(affine, TEMPLATE), np.linalg.det(affine[:, :2]) < 0)
    assert fitted == pytest.approx(affine, abs=1e-5)


@seeded
@given(MAPS)
def test_indices_and_insides_do_not_depend_on_placement(affine):
    assert astuple(indices(transform(affine, TEMPLATE))) == pytest.approx(
        astuple(indices(TEMPLATE))
    )
    points = transform(affine, np.array([[50.0, 50], [10, 50], [20, 20], [90, 20]]))
    assert inside(transform(affine, ARROW), points).tolist() == [True, False, True, False]


@seeded
@given(MAPS)
def test_a_ramp_comes_back_in_its_order(affine):
    ramp = Ramp(np.array([[20.0, 10], [150, 15], [180, 90], [10, 80]]))
    assert ramp.moved(affine).moved(invert(affine)).corners == pytest.approx(ramp.corners, abs=1e-5)


@seeded
@given(SIZES, SIZES)
def test_a_letterbox_fits_and_fills_one_side(picture, canvas):
    spare = np.subtract(canvas, letterbox(picture, canvas)[0].resized)
    assert spare.min() == 0


@seeded
@given(SIZES, st.floats(0.05, 2), st.integers(0, 7))
def test_any_look_at_a_picture_shows_its_middle(picture, scale, turn):
    view, to_picture = pose_view(picture, scale, turn)
    middle = (np.array([picture]) - 1) / 2
    seen = Bees.from_ends(np.array([[middle[0], middle[0] + 1]])).moved(invert(to_picture))
    assert not np.any(np.array(view.size) % 32)
    assert ((seen.head >= -0.5) & (seen.head <= np.array(view.size) - 0.5)).all()
