"""torch, onnxruntime and onnxruntime-web on the same pixels."""

import shutil

import numpy as np
import pytest
import torch
from PIL import Image
from playwright.sync_api import Error

from beelens.core.errors import InputError
from beelens.core.views import letterbox, overview
from beelens.native.models import RELEASES, Model, as_input
from beelens.native.views import take
from beelens.wings.measure import CANVAS
from export.release import load_network, read_arguments, write_graph
from parity.browser import Probe, hosted, release_files
from parity.compare import TORCH_TOLERANCE, WEB_TOLERANCE, ParityError, close, encoded
from training import raster
from training.loop import predictor
from training.registry import TASKS
from training.wings import samples

ROWS = {"points": ("landmark", 2), "confidence": ("landmark", 1), "wings": ("wing", 8)}


def cases(stem):
    for seed in range(8):
        if stem == "landmarks":
            picture = Image.fromarray(
                raster.to_bytes((0.4 + seed / 14) * np.exp(-samples.drawn_wing(seed)[0]))
            )
            yield f"drawn wing {seed}", picture, letterbox(picture.size, CANVAS)[0]
        else:
            picture = Image.fromarray(samples.sheet(1 + seed, 600, seed=seed % 2, turn=3)[0])
            yield f"drawn sheet {seed}", picture, overview(picture.size, max(picture.size) / 3, 16)


def compare(place, expected, got, tolerance):
    for output, values in expected.items():
        row, columns = ROWS[output]
        assert values.size
        tables = (np.reshape(side, (-1, columns)) for side in (values, got[output]))
        close(f"{place}, {output}", row, *tables, tolerance)


def compare_runtimes(probe, stem, pictures):
    model = Model(RELEASES[stem], stem)
    for name, picture, view in pictures:
        compare(
            f"{stem} on {name}",
            model(as_input(take(picture, view))),
            probe.run_grey(stem, encoded(picture), view),
            WEB_TOLERANCE,
        )


def compare_with_torch(stem, pictures):
    model = Model(RELEASES[stem], stem)
    task = TASKS[read_arguments(RELEASES[stem])["network"]]
    in_torch = predictor(load_network(RELEASES[stem]), task.interface.outputs)
    for name, picture, view in pictures:
        image = as_input(take(picture, view))
        compare(f"{stem} on {name}", in_torch(image), model(image), TORCH_TOLERANCE)


@pytest.mark.parametrize("stem", RELEASES)
def test_the_two_runtimes_agree(probe, stem):
    compare_runtimes(probe, stem, cases(stem))


@pytest.mark.parametrize("stem", RELEASES)
def test_torch_and_the_graph_agree(stem):
    compare_with_torch(stem, cases(stem))


def test_all_three_agree_on_lab_wings(probe, data):
    opened = [
        (path.name, Image.open(path)) for path in sorted((data / "train/wings/lab").iterdir())
    ]
    pictures = [(name, picture, letterbox(picture.size, CANVAS)[0]) for name, picture in opened]
    compare_runtimes(probe, "landmarks", pictures)
    compare_with_torch("landmarks", pictures)


@pytest.fixture(scope="module")
def other_release(tmp_path_factory):
    """The shipped network, with its points moved by a twentieth of a pixel."""
    network, folder = load_network(RELEASES["landmarks"]), tmp_path_factory.mktemp("release")
    with torch.no_grad():
        network.close_look.head.bias[1] += 0.05 / 4
    write_graph(TASKS["wing-landmarks"], network, folder)
    return folder


def test_a_swapped_model_is_caught(browser, other_release):
    with (
        hosted(release_files(other_release, "models")) as address,
        browser.new_context() as context,
    ):
        probe = Probe(context.new_page(), address)
        with pytest.raises(ParityError, match=r"landmarks on drawn wing 0, points: landmark \d+"):
            compare_runtimes(probe, "landmarks", cases("landmarks"))


def test_both_runtimes_refuse_a_graph_with_another_hash(browser, other_release, tmp_path):
    shutil.copy(other_release / "landmarks.onnx", tmp_path)
    shutil.copy(RELEASES["landmarks"] / "landmarks.json", tmp_path)
    with pytest.raises(InputError, match="does not match the sha256"):
        Model(tmp_path, "landmarks")
    with (
        hosted(release_files(tmp_path, "models")) as address,
        browser.new_context() as context,
        pytest.raises(Error, match=r"landmarks\.onnx does not match the sha256"),
    ):
        Probe(context.new_page(), address)
