import numpy as np
import pytest

from beelens.entrance import find
from beelens.entrance.bees import POLLEN_IN_STILL
from beelens.native.local import run
from beelens.native.models import Model, shipped_releases
from beelens.native.scenes import LocalHost
from bench.entrance import accuracy, cameras
from training.entrance import data as photos
from training.entrance import drawn, metrics, product, surfaces
from training.entrance.ramp_samples import RampSamples
from training.entrance.samples import Samples


@pytest.fixture(scope="module")
def host():
    return LocalHost()


@pytest.fixture(scope="module")
def ramp():
    return Model(shipped_releases()["ramp"], "ramp")


@pytest.mark.parametrize(
    ("length", "shape"),
    [
        (25, (300, 400)),
        (60, (481, 333)),
        (140, (720, 1280)),
        (300, (1500, 2000)),
        (200, (299, 299)),
    ],
)
def test_bees_of_any_size_are_found_without_a_setting(host, length, shape):
    image, truth = drawn.board(length, 8, length, shape)
    found = run(find.find_bees(host.wrap(image)))
    figures = metrics.summarise([metrics.Case(truth, found)], find.SURE)
    assert figures["f1"] == figures["pcp@0.3"] == 1


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (384, 384)])
def test_a_picture_without_bees_has_none(host, shape):
    image = np.resize(surfaces.board(np.random.default_rng(7), marks=0), (*shape, 3))
    assert len(run(find.find_bees(host.wrap(image)))) == 0


def test_the_ramp_is_found_and_survives_mirroring(ramp):
    hive = RampSamples(Samples([], [], [], seed=1), []).with_ramp(np.random.default_rng(3))
    plain, mirrored = product.apply(find.find_ramp, ramp, [hive.image, hive.image[:, ::-1]])
    assert metrics.ramp_iou(hive.corners, plain.corners, (192, 192))[0] > 0.85
    back = mirrored.corners[[1, 0, 3, 2]] * [-1, 1] + [191, 0]
    assert back == pytest.approx(plain.corners, abs=1e-3)


def test_bare_ground_has_no_ramp(ramp):
    images = [surfaces.ground(np.random.default_rng(seed)) for seed in range(4)]
    assert product.apply(find.find_ramp, ramp, images) == [None] * 4


def test_the_blue_ramp(data):
    ramp = photos.read_camera(data / "evaluate/entrance/blue-ramp")
    figures = accuracy.figures(accuracy.excusing(accuracy.as_stills(ramp), ramp))
    assert figures["recall"] >= 0.98
    assert figures["precision"] >= 0.97
    assert figures["pck@0.5"] >= 0.96
    assert figures["pcp@0.3"] >= 0.9
    assert figures["swapped"] < 0.01


def test_pollen_is_told_precisely_enough_to_be_shown(data):
    board = photos.read_camera(data / "train/entrance/wooden-board")
    cases = accuracy.as_stills(photos.split(board, accuracy.KINDS_SPLIT).test)
    figures = accuracy.pollen(cases, POLLEN_IN_STILL)
    assert figures["precision"] >= 0.8
    assert figures["recall"] >= 0.6


@pytest.mark.parametrize("camera", cameras.CAMERAS)
def test_hives_that_were_not_trained_on(camera, data):
    """Only the part that may be tuned on."""
    videos = cameras.videos(data / "evaluate/entrance", ("tuning",))
    own = [photo for name, _, video in videos if name == camera for photo in video]
    assert metrics.summarise(accuracy.as_stills(own), find.SURE)["f1"] >= 0.82
