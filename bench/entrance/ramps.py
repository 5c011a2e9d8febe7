"""A ramp model's figures on real pictures that it was not trained on."""

from pathlib import Path

import av

from beelens.entrance.find import find_ramp
from training.entrance import data, product, ramp_task
from training.entrance.ramp_samples import listed_ramp
from training.raster import Raster
from training.task import Predict, Report

# Model-labelled before any ramp model was trained.
LABELS = Path(__file__).with_name("ramps.csv")
FRAME_STEP = 100


def _frames(path: Path) -> dict[str, Raster]:
    with av.open(path) as video:
        return {
            f"videos/{path.stem}-{index}": frame.to_ndarray(format="rgb24")
            for index, frame in enumerate(video.decode(video=0))
            if index % FRAME_STEP == FRAME_STEP // 2
        }


def evaluate(predict: Predict, folder: Path) -> Report:
    sets = {
        name: {photo.name: photo.image for photo in data.read_camera(folder / name)}
        for name in ("hand-held", "blue-ramp")
    }
    sets |= {path.name: _frames(path) for path in sorted((folder / "videos").glob("*.mp4"))}
    report = {}
    for name, pictures in sets.items():
        images = list(pictures.values())
        found = product.apply(find_ramp, predict, images)
        if truths := [r for item in pictures.items() if (r := listed_ramp(LABELS, *item))]:
            report[name] = ramp_task.score(images, truths, found)
        else:
            report[name] = {"pictures": len(images), "false_ramps": sum(map(bool, found))}
    return report
