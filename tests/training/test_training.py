import json
import zipfile
from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file

from beelens.api import measure_wings
from beelens.core.errors import InputError
from beelens.core.geometry import distances
from beelens.native.models import RELEASES, Model, as_input
from beelens.wings.formats import dw_png, identifly_csv
from beelens.wings.wing import Wing
from export.__main__ import main as export
from export.release import load_network, write_graph
from parity.compare import encoded
from training import augment, loop, raster
from training.__main__ import main as train
from training.registry import TASKS
from training.wings import canvases, data, samples


def drawn(seed, name):
    density, landmarks = samples.drawn_wing(seed)
    picture = Image.fromarray(raster.to_bytes(0.9 * np.exp(-density)))
    return Wing(name, landmarks=landmarks.round(), picture_size=picture.size), encoded(picture)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wings")
    for seed in range(4):
        wing, png = drawn(seed, f"AT-000{seed}-1.dw.png")
        (folder / wing.file).write_bytes(dw_png.write(wing, png))
    return folder


def test_oleksas_layout_is_split_by_colony_within_each_country(tmp_path):
    wing, png = drawn(0, "")
    for country, colonies in (("AT", 20), ("PL", 10)):
        wings = [
            replace(wing, file=f"{country}-{c:04}-{n}.dw.png")
            for c in range(colonies)
            for n in range(2)
        ]
        (tmp_path / f"{country}-raw-coordinates.csv").write_bytes(identifly_csv.write(wings))
        with zipfile.ZipFile(tmp_path / f"{country}-wing-images.zip", "w") as archive:
            for each in wings:
                archive.writestr(f"{country}-wing-images/{each.file}", png)
    split = data.split(data.read_wings(tmp_path), "card")
    parts = [{w.colony for w in part} for part in (split.train, split.validation, split.test)]
    assert [len(part) for part in parts] == [24, 3, 3]
    assert len(set.union(*parts)) == 30
    assert sorted(colony[:2] for colony in parts[2]) == ["AT", "AT", "PL"]
    assert (split.test[0].load()[1] == wing.landmarks).all()


def test_the_cards_augmentation_moves_points_with_the_picture():
    torch.manual_seed(0)
    images, points = torch.zeros(8, 1, 256, 768), torch.tensor([[[300.0, 100.0]]] * 8)
    images[:, :, 98:103, 298:303] = 1
    moved, points = augment.move(images, points)
    for image, point in zip(moved[:, 0], points[:, 0], strict=True):
        y, x = np.indices(image.shape)
        assert [np.average(axis, weights=image) for axis in (x, y)] == pytest.approx(
            point.tolist(), abs=0.1
        )


def test_synthesis_keeps_landmarks_on_their_junctions(folder):
    shipped = Model(RELEASES["landmarks"], "landmarks")
    rng, wings = np.random.default_rng(0), data.read_wings(folder)
    made = [canvases.synthesise(rng, wings) for _ in range(20)]
    errors = [distances(shipped(as_input(c.image))["points"][0], c.points)[c.visible] for c in made]
    assert np.median(np.concatenate(errors)) < 1.5


def test_an_interrupted_run_ends_like_an_unbroken_one(folder, tmp_path, monkeypatch):
    def run(out, steps="6"):
        train(
            [
                "wing-landmarks",
                "--data",
                str(folder),
                "--split",
                "all",
                "--out",
                str(tmp_path / out),
                "--steps",
                steps,
                "--batch-size",
                "2",
            ]
        )
        return load_file(tmp_path / out / loop.WEIGHTS)

    whole, task = run("whole"), TASKS["wing-landmarks"]
    batch = task.batch
    with monkeypatch.context() as patch:
        patch.setattr(
            task,
            "batch",
            lambda self, rng, step, size: batch(self, rng, step, size) if step < 3 else 1 / 0,
        )
        with pytest.raises(ZeroDivisionError):
            run("broken")
    assert len(torch.load(tmp_path / "broken" / loop.STATE)["history"]) == 3
    torch.testing.assert_close(run("broken"), whole, rtol=0, atol=0)
    with pytest.raises(SystemExit, match="other settings"):
        run("broken", steps="7")


@pytest.mark.parametrize("network", ["wing-landmarks", "wing-landmarks-b0"])
def test_training_to_a_release_that_drops_in(network, folder, tmp_path, sheet):
    run, release = tmp_path / "run", tmp_path / "release"
    train(
        [
            network,
            "--data",
            str(folder),
            "--out",
            str(run),
            "--steps",
            "12",
            "--batch-size",
            "2",
            "--scratch",
        ]
    )
    losses = [sum(step.values()) for step in torch.load(run / loop.STATE)["history"]]
    assert np.mean(losses[-3:]) < np.mean(losses[:3])
    assert (run / "loss.png").exists()

    export([str(run), "--data", str(folder), "--out", str(release)])
    names = "README.md args.json eval-test.json example.png landmarks.json landmarks.onnx"
    assert sorted(path.name for path in release.iterdir()) == [
        *names.split(),
        "weights.safetensors",
    ]
    model = onnx.load(release / "landmarks.onnx")
    shapes = {
        v.name: [d.dim_value for d in v.type.tensor_type.shape.dim]
        for v in (*model.graph.input, *model.graph.output)
    }
    assert shapes == {"image": [1, 1, 256, 768], "points": [1, 19, 2], "confidence": [1, 19]}
    assert [entry.version for entry in model.opset_import] == [17]
    figures = json.loads((release / "eval-test.json").read_bytes())
    assert (figures["held_out"], len(figures["per_landmark"])) == (True, 19)
    [wing] = measure_wings(sheet("a.png", 1), model=release).wings
    assert json.loads((release / "landmarks.json").read_bytes())["version"] in wing.model


def test_a_model_whose_confidence_is_a_heatmaps_peak_drops_in(tmp_path, sheet):
    network = load_network(RELEASES["landmarks"])
    network.register_forward_hook(lambda _, __, outputs: (outputs[0], 0.15 * outputs[1]))
    write_graph(TASKS["wing-landmarks-b0"], network, tmp_path)
    assert [w.status for w in measure_wings(sheet("a.png", 3), model=tmp_path).wings] == ["ok"] * 3


def test_the_finder_fine_tunes_from_its_release(folder, tmp_path):
    options = [
        "--split",
        "all",
        "--steps",
        "2",
        "--learning-rate",
        "1e-5",
        "--init",
        str(RELEASES["finder"]),
    ]
    train(["wing-finder", "--data", str(folder), "--out", str(tmp_path), *options])
    export([str(tmp_path), "--data", str(folder), "--out", str(tmp_path / "release")])
    assert json.loads((tmp_path / "release/eval-test.json").read_bytes())["found"] > 0.8


@pytest.mark.parametrize("stem", RELEASES)
def test_a_shipped_model_is_at_most_2_mb(stem):
    assert (RELEASES[stem] / f"{stem}.onnx").stat().st_size <= 2e6


def test_a_folder_without_wings_is_refused(tmp_path):
    with pytest.raises(InputError, match="has no"):
        data.read_wings(tmp_path)
