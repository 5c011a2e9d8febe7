"""Score a pose or ramp model on real pictures: `python -m bench.entrance RUN_OR_RELEASE`.

A run that held pictures out of `train/entrance` is scored on those instead.
"""

import argparse
import json
from pathlib import Path

from beelens.native.models import Model
from bench.entrance import accuracy, ramps, yolo  # noqa: F401 - yolo registers its networks
from export.release import write_json
from training.data_folder import MISSING, data_folder
from training.entrance import data
from training.entrance.pose_task import PoseTask
from training.loop import predictor, read_run
from training.registry import TASKS, load_network
from training.task import Predict, Report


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
    if run.split == "all":
        return accuracy.evaluate(task.as_bees(predict), root / "evaluate" / "entrance", curves)
    held_out = data.split(data.read_photos(root / "train" / "entrance"), run.split).test
    cases = accuracy.cases(task.as_bees(predict), held_out)
    return {run.split: accuracy.figures(cases)} | accuracy.kinds(cases)


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.entrance", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--curves", type=Path, help="a picture of precision and recall to write")
    parser.add_argument("--json", type=Path)
    args = parser.parse_args()
    report = score(args.folder, data_folder() or parser.error(MISSING), args.curves)
    for name, figures in report.items():
        print(name, json.dumps({key: round(value, 3) for key, value in figures.items()}))
    if args.json:
        write_json(args.json, report)


if __name__ == "__main__":
    main()
