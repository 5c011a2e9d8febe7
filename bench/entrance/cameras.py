"""Raw figures of the product, with no option set, on hives that no model was trained on."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from beelens.core.ports import Scene
from beelens.entrance import calibrate, job, teacher
from beelens.entrance.agreement import suppress
from beelens.entrance.bees import SURE
from beelens.native.scenes import LocalHost
from training.entrance import data, metrics
from training.entrance.data import Photo
from training.entrance.metrics import Case
from training.task import Report

# By set: how each video's or day's pictures are named. Those of the first group may be tuned on.
# The second group is only reported. The split was made once, before any training.
CAMERAS = {
    "hand-held": (("IMG_7251", "IMG_7259"), ("IMG_7258", "IMG_7271")),
    "other-hives": (("IMG_7291", "IMG_7296"), ("IMG_7293", "IMG_7307")),
    "weathered": (("IMG_0",), ("IMG_4",)),
}
PARTS = ("tuning", "reported")
RIGHT_SCALE = 1.5


@dataclass(frozen=True)
class Scored:
    camera: str
    part: str
    photo: Photo
    still: Case
    video: Case
    # The found length of a bee over the labelled one.
    scale: float


def videos(folder: Path, parts: tuple[str, ...] = PARTS) -> Iterator[tuple[str, str, list[Photo]]]:
    for camera, groups in CAMERAS.items():
        photos = data.read_camera(folder / camera)
        for part in parts:
            for name in groups[PARTS.index(part)]:
                yield camera, part, [photo for photo in photos if name in photo.name]


async def through_video(host: LocalHost, photo: Photo, others: list[Photo]) -> Case:
    """As a frame of a video, after calibration on other frames of it."""
    alike = [other for other in others if other.image.shape == photo.image.shape] or others

    async def sample(number: int) -> Scene:
        return host.wrap(alike[number % len(alike)].image)

    scene = host.wrap(photo.image)
    calibration = await calibrate.calibrate(host, scene.size, sample)
    return Case(photo.bees, suppress(await calibration.detect(scene)))


async def score(host: LocalHost, folder: Path) -> list[Scored]:
    scored = []
    for camera, part, photos in videos(folder):
        for photo in photos:
            scene = host.wrap(photo.image)
            still = Case(photo.bees, (await job.study(host, scene)).bees)
            video = await through_video(host, photo, [p for p in photos if p is not photo])
            length = teacher.usual_length(await teacher.search(scene)) or np.inf
            scale = length / float(np.median(photo.bees.length))
            scored.append(Scored(camera, part, photo, still, video, scale))
    return scored


def figures(scored: list[Scored]) -> Report:
    report = {}
    for camera in CAMERAS:
        for name, parts in {**{part: (part,) for part in PARTS}, "whole": PARTS}.items():
            own = [one for one in scored if one.camera == camera and one.part in parts]
            scales = abs(np.log([one.scale for one in own]))
            report[f"{camera}, {name}"] = metrics.summarise([one.still for one in own], SURE) | {
                "video_f1": metrics.summarise([one.video for one in own], SURE)["f1"],
                "pictures": len(own),
                "right_scale": int((scales < np.log(RIGHT_SCALE)).sum()),
            }
    return report
