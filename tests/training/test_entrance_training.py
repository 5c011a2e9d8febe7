import json
import shutil
from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch
from PIL import Image

from beelens.core.errors import InputError
from beelens.core.geometry import distances
from beelens.entrance.bees import Bees
from beelens.entrance.formats import yolo
from beelens.entrance.ramp import Ramp
from beelens.native.models import Model, shipped_releases
from bench.entrance import yolo as peers
from export.__main__ import main as export
from export.release import write_graph
from training.__main__ import main as train
from training.entrance import (
    data,
    drawn,
    kind_net,
    open_pose_task,
    pose_loss,
    pose_net,
    pose_task,
    ramp_task,
    relabelling,
)
from training.entrance.grad_cam import grad_cam
from training.entrance.teacher_net import TeacherNet
from training.layers import cell_centres
from training.loop import as_run, predictor, read_run
from training.registry import TASKS, load_network
from training.reproduce import main as reproduce

SHAPE = (192, 256)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data") / "hive"
    ramp = Ramp(np.array([[30.0, 30], [220, 30], [230, 160], [20, 160]]))
    for name in ("images", "labels", "ramps"):
        (folder / name).mkdir(parents=True)
    for seed in range(10):
        image, bees = drawn.board(seed, 4, 48, SHAPE)
        Image.fromarray(image).save(folder / f"images/{seed}.png")
        bees = replace(bees, pollen=np.arange(len(bees)) % 2.0)
        (folder / f"labels/{seed}.txt").write_bytes(yolo.write_bees(bees, SHAPE[::-1]))
        (folder / f"ramps/{seed}.txt").write_bytes(yolo.write_ramp(ramp, SHAPE[::-1]))
    return folder


@pytest.mark.parametrize(
    ("name", "sizes"),
    [("70-20-10", [7, 2, 1]), ("80-20-fold3", [8, 2, 2]), ("without-hive/7", [9, 0, 1])],
)
def test_splits_keep_the_test_apart(folder, name, sizes):
    split = data.split(data.read_photos(folder), name)
    assert [len(part) for part in (split.train, split.validation, split.test)] == sizes
    assert not {p.name for p in split.train} & {p.name for p in split.validation + split.test}


def test_an_unknown_split_or_option_is_refused(folder, tmp_path):
    with pytest.raises(InputError, match="the splits are"):
        data.split(data.read_photos(folder), "without-elsewhere")
    with pytest.raises(SystemExit, match="no option sigma"):
        train(["bee-pose", "--data", str(folder), "--out", str(tmp_path), "--set", "sigma", "3"])


def test_a_camera_may_have_cvat_labels(tmp_path):
    Image.new("RGB", (64, 48)).save(tmp_path / "a.png")
    box = '<box xtl="1" ytl="2" xbr="21" ybr="12"/><points points="3,7;19,7"/>'
    (tmp_path / "annotations.xml").write_text(f'<a><image name="set\\a.png">{box}</image></a>')
    [photo] = data.read_photos(tmp_path)
    assert photo.bees.length == [16]


def test_synthesised_labels_lie_on_their_bees(folder):
    task, rng = TASKS["bee-pose"](folder, "all"), np.random.default_rng(0)
    model, gaps = Model(shipped_releases()["pose"], "pose"), []
    for sample in (task.samples.make(rng, task.shape, task.lengths) for _ in range(25)):
        bees, found = sample.bees[sample.bees.score > 0], pose_task.one_look(model, sample.image)
        gaps += [*distances(bees.head[:, None], found.head).min(1, initial=99) / bees.length]
    assert len(gaps) > 30
    assert np.median(gaps) < 0.1


def test_maps_that_fit_the_loss_decode_to_the_labels():
    # Two of the bees are in neighbouring cells.
    ends = np.array([[[10, 30], [50, 32]], [[52, 42], [12, 43]], [[80, 20], [70, 60]]], float)
    bees = torch.tensor(Bees.from_ends(ends).rows).float()[None]
    maps = torch.zeros(1, pose_net.CHANNELS, 12, 12, requires_grad=True)
    stepper = torch.optim.Adam([maps], 0.3)
    for step in range(120):
        stepper.param_groups[0]["lr"] = 0.3 * (1 - step / 120) ** 2
        stepper.zero_grad()
        sum(pose_loss.losses(maps, bees, torch.zeros(1, 12, 12, dtype=bool), 8).values()).backward()
        stepper.step()
    found = Bees.from_rows(
        np.pad(pose_net.as_rows(pose_net.merged_peaks(maps.detach(), 8)[0]), ((0, 0), (0, 2)))
    )
    found = found[found.score > 0.5]
    assert np.stack([found.head, found.stinger], 1) == pytest.approx(ends, abs=1)


def test_ideal_fields_and_confidences_pair_up_crossing_bees(monkeypatch):
    ends = np.array([[[20, 20], [70, 60]], [[70, 22], [22, 62]], [[100, 30], [100, 80]]], float)
    bees = torch.tensor(Bees.from_ends(ends).rows).float()[None]
    wanted = open_pose_task.targets(bees, cell_centres(32, 32, 4), sigma=7, width=5)
    network = TASKS["openbeepose"].network()
    monkeypatch.setattr(network, "stages", lambda _: [[maps.view(1, 2, 32, 32)] for maps in wanted])
    found = open_pose_task.pair(*(output.numpy() for output in network(bees)))
    found = found[np.argsort(found.head[:, 0])]
    assert np.stack([found.head, found.stinger], 1) == pytest.approx(ends, abs=1.5)


def test_the_teacher_adds_agreed_headings_and_missed_bees():
    ends = np.array([[[0, 0], [40, 0]]], float) + np.arange(5)[:, None, None] * 100
    found = replace(Bees.from_ends(ends), score=np.array([0.9, 0.9, 0.9, 0.3, 0.1]))
    labelled, agreement = Bees.from_boxes(found.box[:2], np.ones(2)), np.array([1, 0.2, 1, 1, 1])
    bees = relabelling.complete(labelled, found, agreement, 40, add=True)
    assert np.isfinite(bees.head[:, 0]).tolist() == [True, False, True, True]
    assert bees.score.tolist() == [1, 1, 1, 0]
    assert len(relabelling.complete(labelled, found, agreement, 40, add=False)) == 2


def test_a_chain_of_runs_is_reproduced_from_its_last_arguments(folder, tmp_path):
    given = ["--data", str(folder), "--steps", "2", "--batch-size", "2"]
    train(["bee-pose", *given, "--out", str(tmp_path / "a")])
    train(["bee-kinds", *given, "--out", str(tmp_path / "b"), "--init", str(tmp_path / "a")])
    shutil.rmtree(tmp_path / "a")
    reproduce([str(tmp_path / "b"), "--data", str(folder), "--out", str(tmp_path / "again")])
    old, new = (load_network(tmp_path / run).state_dict() for run in ("b", "again/final"))
    assert all(old[name].equal(new[name]) for name in old)


@pytest.mark.parametrize("stem", ["finder", "landmarks", "pose", "ramp", "teacher"])
def test_a_shipped_model_records_every_run_that_it_needs(stem):
    last = read_run(shipped_releases()[stem])
    runs = [*map(as_run, last.earlier.values()), last]
    for number, run in enumerate(runs):
        assert {run.init, run.options.get("teacher")} <= {None, *list(last.earlier)[:number]}


def test_the_teacher_trains_and_survives_int8(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(TASKS["bee-teacher"], "network", staticmethod(lambda *_: TeacherNet(2)))
    given = ["--data", str(folder), "--out", str(tmp_path), "--steps", "2", "--batch-size", "2"]
    train(["bee-teacher", *given, "--scratch"])
    network = load_network(tmp_path)
    with torch.no_grad():
        network.last.bias[pose_net.SCORE] = 0
    write_graph(TASKS["bee-teacher"], network, tmp_path)
    operators = {node.op_type for node in onnx.load(tmp_path / "teacher.onnx").graph.node}
    assert "MatMulInteger" in operators
    image = drawn.board(0, 2, 48, (98, 140))[0]
    runtimes = predictor(network, ("bees", "hornet")), Model(tmp_path, "teacher")
    ours, theirs = (pose_task.one_look(predict, image) for predict in runtimes)
    assert np.median(distances(ours.head[:, None], theirs.head).min(1)) < 0.5


@pytest.mark.parametrize(
    ("network", "stem"),
    [("bee-pose", "pose"), ("entrance-ramp", "ramp"), ("openbeepose", "open-pose")],
)
def test_a_network_trains_exports_and_scores(folder, tmp_path, monkeypatch, network, stem):
    monkeypatch.setattr(pose_task.PoseTask, "shape", (64, 64))
    monkeypatch.setattr(pose_task, "TEST_PICTURES", 1)
    monkeypatch.setattr(pose_task, "TEST_SHAPE", (64, 64))
    monkeypatch.setattr(ramp_task, "TEST_HIVES", 2)
    monkeypatch.setattr(ramp_task, "TEST_OTHERS", 1)
    run, release, given = str(tmp_path / "run"), tmp_path / "release", ["--data", str(folder)]
    train([network, *given, "--out", run, "--minutes", "1e-6", "--batch-size", "2", "--scratch"])
    export([run, *given, "--out", str(release)])
    assert "1 steps of 2" in (release / "README.md").read_text()
    assert "data" in json.loads((release / "eval-test.json").read_text())
    assert onnx.load(release / f"{stem}.onnx").opset_import[0].version == 17


def test_the_close_look_has_the_head_at_the_top():
    image = torch.zeros(1, 3, 64, 96)
    image[..., 19:22, 69:72] = 1
    crop = kind_net.upright(image, torch.tensor([[[70.0, 20, 40, 45]]]))[0, 0].numpy()
    y, x = (np.average(axis, weights=crop) for axis in np.indices(crop.shape))
    head = (kind_net.COLUMNS - 1) / 2, (kind_net.ROWS - 1 - kind_net.LENGTH) / 2
    assert (x, y) == pytest.approx(head, abs=0.2)


def test_training_the_kinds_leaves_the_poses_alone(folder, tmp_path):
    shipped = shipped_releases()["pose"]
    options = ["--init", str(shipped), "--steps", "2", "--batch-size", "4"]
    train(["bee-kinds", "--data", str(folder), "--out", str(tmp_path), *options])
    old, new = (load_network(run).state_dict() for run in (shipped, tmp_path))
    assert {name.split(".")[0] for name in old if not old[name].equal(new[name])} == {"kinds"}


@pytest.mark.parametrize("name", ["yolo11n-pose", "yolov8n-pose-ramp"])
def test_a_yolo_peer_learns_from_our_samples(folder, name):
    task = peers.TASKS[name](folder, "all")
    network = task.network()
    losses = task.losses(network, task.batch(np.random.default_rng(1), 0, 4))
    assert losses["pose_loss"] > 0
    sum(losses.values()).backward()
    outputs = network.eval()(torch.rand(1, 3, 192, 192))
    assert len(outputs) == len(task.interface.outputs)


def test_grad_cam_lights_up_the_bee():
    image, bees = drawn.board(0, 1, 48, SHAPE)
    planes = torch.tensor(image).permute(2, 0, 1)[None] / 255
    heat = grad_cam(load_network(shipped_releases()["pose"]), planes)["bee"].numpy()
    assert distances(np.argwhere(heat == 1)[0, ::-1], bees.centre) < 24
    assert len(grad_cam(TASKS["openpose"].network(), planes[..., :32, :32])) == 4
