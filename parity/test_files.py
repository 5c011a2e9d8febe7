"""Files as people save them: the same pixels, landmarks and refusals in both hosts."""

import numpy as np
import pytest
from PIL import Image

from beelens.api import measure_wings
from beelens.core.geometry import distances
from beelens.core.views import letterbox
from beelens.native import pictures
from parity.browser import Probe, hosted, pixel_worker
from parity.compare import close, same_pixels
from parity.files import BAD, EXACT, LOSSY
from training.wings import samples

GOOD = EXACT | LOSSY
# In pixels of a 2400 dpi picture, between two decoders of one lossy file.
LOSSY_TOLERANCE = 0.25


@pytest.fixture(scope="module")
def drawn():
    grey, [landmarks] = samples.sheet(1, 2400, (1003, 437), seed=2)
    grain = np.random.default_rng(0).normal(0, 2, (*grey.shape, 3))
    return Image.fromarray(
        (grey[..., None] * (1, 0.95, 0.8) + grain).clip(0, 255).astype(np.uint8)
    ), landmarks


@pytest.fixture(scope="module")
def folder(tmp_path_factory, drawn):
    folder = tmp_path_factory.mktemp("files")
    for name, save in (GOOD | {name: save for name, (save, _) in BAD.items()}).items():
        (folder / name).write_bytes(save(drawn[0]))
    return folder


@pytest.fixture(scope="module")
def in_python(folder):
    return measure_wings(folder)


@pytest.fixture(scope="module")
def in_browser(probe, folder):
    return {reading["path"]: reading for reading in probe.measure(sorted(folder.iterdir())).reports}


@pytest.mark.parametrize("name", EXACT)
def test_same_grey(probe, folder, name):
    grey = pictures.decode(pictures.read_header(folder / name))
    whole, _ = letterbox(grey.size, grey.size)
    same_pixels(name, np.asarray(grey), probe.take((folder / name).read_bytes(), [whole])[0])


@pytest.mark.parametrize("name", GOOD)
def test_same_landmarks_on_the_picture_as_displayed(in_python, in_browser, drawn, name):
    [wing] = [wing for wing in in_python.wings if wing.file == name]
    [clean] = [wing for wing in in_python.wings if wing.file == "colour.png"]
    [other] = in_browser[name]["wings"]
    assert wing.status == other["wing"]["status"] == "ok"
    assert np.median(distances(wing.landmarks, drawn[1])) < 2
    assert distances(wing.landmarks, clean.landmarks).mean() < 0.3
    close(
        name,
        "landmark",
        wing.landmarks,
        other["wing"]["landmarks"],
        0.02 if name in EXACT else LOSSY_TOLERANCE,
    )


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_named_with_the_cause(in_python, in_browser, folder, name):
    assert BAD[name][1] in in_python.problems[(folder / name).as_posix()]
    assert BAD[name][1] in in_browser[name]["problem"]


def test_canvas_noise_does_not_reach_the_result(browser, folder, in_browser, tmp_path):
    """The workers' canvases are made to read back wrongly, as in browsers that add noise."""
    name, worker = pixel_worker()
    noisy = "OffscreenCanvasRenderingContext2D.prototype.getImageData = () => new ImageData(9, 9);"
    (tmp_path / "worker.js").write_text(noisy + worker, encoding="utf-8")
    names = ["colour.bmp", "colour.png", "grey.jpg", "iphone.heic", "raw.tif"]
    with hosted({name: tmp_path / "worker.js"}) as address, browser.new_context() as context:
        readings = (
            Probe(context.new_page(), address).measure([folder / name for name in names]).reports
        )
    assert {r["path"]: r["wings"][0]["wing"] for r in readings} == {
        n: in_browser[n]["wings"][0]["wing"] for n in names
    }
