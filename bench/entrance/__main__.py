"""Score the entrance models on real pictures: `python -m bench.entrance [RUN_OR_RELEASE]`.

Without a folder it scores the product, with no option set. A run or release is scored alone, at
the scale that the labels give: on the evaluation sets, and on what it held out of `train/entrance`.
"""

import argparse
import asyncio
import json
from pathlib import Path

from beelens.entrance.bees import POLLEN_IN_STILL, POLLEN_IN_VIDEO
from beelens.native.models import Model
from beelens.native.scenes import LocalHost
from bench.entrance import accuracy, cameras, ramps, yolo  # noqa: F401 - yolo registers networks
from export.release import write_json
from training.data_folder import MISSING, data_folder
from training.entrance import data, pose_task
from training.entrance.pose_task import PoseTask
from training.loop import predictor, read_run
from training.registry import TASKS, load_network
from training.task import Predict, Report


def product(root: Path, curves: Path | None) -> Report:
    host, folder = LocalHost(), root / "evaluate" / "entrance"
    report = cameras.figures(asyncio.run(cameras.score(host, folder)))
    report |= accuracy.evaluate(accuracy.as_stills, folder, curves)
    board = data.read_camera(root / "train" / "entrance" / "wooden-board")
    held_out = data.split(board, accuracy.KINDS_SPLIT).test
    return report | {
        "pollen in stills": accuracy.pollen(accuracy.as_stills(held_out), POLLEN_IN_STILL),
        "pollen in frames": accuracy.pollen(accuracy.as_frames(held_out), POLLEN_IN_VIDEO),
    }


def score(folder: Path, root: Path, curves: Path | None) -> Report:
    run = read_run(folder)
    task = TASKS[run.network]
    predict: Predict
    if (folder / f"{task.interface.stem}.onnx").exists():
        predict = Model(folder, task.interface.stem)
    else:
        predict = predictor(load_network(folder), task.interface.outputs)
    if not issubclass(task, PoseTask):
        return ramps.evaluate(predict, root / "evaluate" / "entrance")

    def cases(photos: list[data.Photo]) -> list[accuracy.Case]:
        return pose_task.cases(task.as_bees(predict), photos, task.detector)

    report = accuracy.evaluate(cases, root / "evaluate" / "entrance", curves)
    if run.split == "all":
        return report
    held_out = cases(data.split(data.read_photos(root / "train" / "entrance"), run.split).test)
    return report | {
        run.split: accuracy.figures(held_out),
        "pollen": accuracy.pollen(held_out, POLLEN_IN_VIDEO),
    }


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.entrance", description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--curves", type=Path, help="a picture of precision and recall to write")
    parser.add_argument("--json", type=Path)
    args = parser.parse_args()
    root = data_folder() or parser.error(MISSING)
    report = score(args.folder, root, args.curves) if args.folder else product(root, args.curves)
    for name, figures in report.items():
        print(name, json.dumps({key: round(value, 3) for key, value in figures.items()}))
    if args.json:
        write_json(args.json, report)


if __name__ == "__main__":
    main()
