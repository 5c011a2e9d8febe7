"""The entrance's models in torch, onnxruntime and onnxruntime-web."""

import numpy as np
import pytest
from PIL import Image

from beelens.core.views import letterbox
from beelens.native.models import Model, shipped_releases
from parity.compare import ParityError, close, encoded
from parity.poses import TOLERANCE, same_bees, same_teachers_bees
from training.entrance import drawn
from training.entrance.data import read_camera
from training.entrance.pose_task import one_look
from training.entrance.ramp_samples import RampSamples
from training.entrance.samples import Samples
from training.loop import predictor
from training.registry import load_network


@pytest.fixture(scope="module")
def pose():
    return Model(shipped_releases()["pose"], "pose")


@pytest.mark.parametrize("turn", range(8))
def test_both_runtimes_give_the_same_bees(probe, pose, turn):
    length = 30 + 17 * turn
    image, truth = drawn.board(turn, 6, length, (5 * length + turn, 7 * length))
    assert same_bees(probe, pose, f"board {turn}", image, 44 / length, turn) >= len(truth)


def test_both_runtimes_give_the_same_real_bees(probe, pose, data):
    for photo in read_camera(data / "evaluate/entrance/hand-held")[::4]:
        assert same_bees(probe, pose, photo.name, photo.image, 0.7)


def test_a_tenth_of_a_pixel_is_caught(probe, pose):
    def shifted(image):
        return {"bees": pose(image)["bees"] + 0.1 * (np.arange(11) == 5)}

    with pytest.raises(ParityError, match="bee 1 differs"):
        same_bees(probe, shifted, "board", drawn.board(0, 1, 44, (96, 96))[0], 1)


def test_torch_and_the_graph_give_the_same_bees(pose):
    in_torch = predictor(load_network(shipped_releases()["pose"]), ("bees", "features"))
    image, truth = drawn.board(0, 9, 44, (256, 320))
    ours, theirs = (one_look(predict, image).rows for predict in (in_torch, pose))
    assert len(ours) >= len(truth)
    close("board", "bee", ours, theirs, TOLERANCE)


def test_all_three_give_the_same_ramp(probe):
    release, rng = shipped_releases()["ramp"], np.random.default_rng(0)
    runtimes = Model(release, "ramp"), predictor(load_network(release), ("corners", "score"))
    hives, (view, _) = RampSamples(Samples([], [], []), []), letterbox((192, 192), (192, 192))
    for image in (hives.with_ramp(rng).image for _ in range(3)):
        [theirs] = probe.run("ramp", encoded(Image.fromarray(image)), [view])
        for predict in runtimes:
            ours = predict(np.float32(image.transpose(2, 0, 1)[None]) / 255)
            close("hive", "corner", ours["corners"], theirs["corners"].reshape(4, 2), TOLERANCE)


@pytest.fixture(scope="module")
def teacher():
    return Model(shipped_releases()["teacher"], "teacher")


def test_both_runtimes_give_the_teachers_bees(probe, teacher):
    image, truth = drawn.board(0, 9, 70, (400, 600))
    assert same_teachers_bees(probe, teacher, "board", image, 0.75) >= len(truth)

    def shifted(image):
        return {"bees": teacher(image)["bees"] + 3 * (np.arange(11) == 1)}

    with pytest.raises(ParityError, match="centre"):
        same_teachers_bees(probe, shifted, "board", image, 0.75)


def test_both_runtimes_give_the_teachers_real_bees(probe, teacher, data):
    photo = read_camera(data / "evaluate/entrance/other-hives")[0]
    assert same_teachers_bees(probe, teacher, photo.name, photo.image, 0.7) > 10
