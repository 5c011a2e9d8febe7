import numpy as np
import pytest

from beelens.core.geometry import compose, fit_similarity, inside, invert, similarity, transform
from beelens.core.statistics import Spread, chi_square_tail, student_95, wilson_low
from beelens.core.views import Region, View, letterbox, overview
from beelens.wings.anatomy import TEMPLATE


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_similarity_is_recovered_despite_missing_points(mirrored):
    affine = similarity(1.7, 2.2, np.array([3.0, 4]), np.array([50.0, -9]), mirrored)
    target = transform(affine, TEMPLATE)
    target[[2, 16]] = np.nan
    assert fit_similarity(TEMPLATE, target, mirrored) == pytest.approx(affine)
    assert compose(invert(affine), affine) == pytest.approx(np.eye(2, 3))


def test_inside_a_concave_polygon():
    notched = np.array([(0, 0), (4, 0), (4, 4), (2, 1), (0, 4)], float)
    points = np.array([(1, 1), (2, 3), (3.5, 2), (5, 1), (-1, 1)], float)
    assert inside(notched, points).tolist() == [True, False, True, False, False]


@pytest.mark.parametrize(
    ("picture", "resized"),
    [((906, 320), (725, 256)), ((1536, 5), (768, 2)), ((1536, 7), (768, 4)), ((1, 9000), (1, 256))],
    ids=["lab wing", "half down to even", "half up to even", "never under a pixel"],
)
def test_letterbox_size(picture, resized):
    assert letterbox(picture, (768, 256))[0].resized == resized


def test_a_view_maps_back_to_the_picture_as_asked():
    wanted = similarity(2.5, 0.7, np.array([10.0, 20]), np.array([900.0, 700]), True)
    view = View.through(Region(500, 300, 800, 640, 2), (311, 250), (768, 256), wanted)
    corners = np.array([(0, 0), (767, 255)], float)
    assert transform(view.to_picture, corners) == pytest.approx(
        transform(wanted, corners), abs=0.03
    )


def test_overviews_of_a_large_scan_share_one_region():
    views = [overview((19848, 28056), side, 16) for side in (96, 600, 2400)]
    assert len({view.region for view in views}) == 1
    assert views[2].size == (1712, 2400)


def test_a_region_stays_within_its_picture():
    region = Region.around(np.array([(-50.0, 90), (5000, 4000)]), (101, 97), 16)
    assert region == Region(0, 90, 100, 4, 4)


@pytest.mark.parametrize(
    ("freedom", "value"), [(1, 12.706), (2, 4.303), (9, 2.262), (49, 2.010), (5000, 1.960)]
)
def test_student(freedom, value):
    assert student_95(freedom) == pytest.approx(value, abs=1e-3)


@pytest.mark.parametrize(("freedom", "value"), [(1, 3.841), (2, 5.991), (3, 7.815), (24, 36.415)])
def test_chi_square_at_five_percent(freedom, value):
    assert chi_square_tail(value, freedom) == pytest.approx(0.05, abs=1e-4)


def test_wilson():
    assert wilson_low(8, 10) == pytest.approx(0.4902, abs=1e-4)


def test_spread_skips_missing_values():
    spread = Spread.of(np.array([1, 2, np.nan, 3.0]))
    assert (spread.count, spread.mean, spread.deviation) == (3, 2, 1)
    assert spread.high == pytest.approx(2 + 4.303 / 3**0.5, abs=1e-3)
    assert np.isnan(Spread.of(np.array([2.0])).low)
