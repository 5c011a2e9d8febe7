"""Pseudo-labels from the teacher: headings for boxed bees, and the bees that have no label."""

import hashlib
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from beelens.core.geometry import Floats, distances
from beelens.core.ports import Scene
from beelens.entrance import find, teacher
from beelens.entrance.agreement import matched
from beelens.entrance.bees import Bees
from beelens.native.models import Model
from training.entrance import cutting, data, product, sources
from training.entrance.cutting import Sprite
from training.entrance.data import Photo
from training.entrance.teacher_net import TeacherNet
from training.layers import fast_precision
from training.loop import WEIGHTS, load_weights, predictor
from training.task import Predict

# Two looks, one of them on its head, must point within about 50°.
LOOKS, AGREEMENT = ((44, 0), (52, 3)), 0.9
# From the first score a find may be a bee, and counts neither way. From the second she is one.
POSSIBLE, SURE = 0.29, 0.52
# Pixels. Enlarging a picture with smaller bees shows no more of them.
SHORTEST = 30


def complete(labelled: Bees, found: Bees, agreement: Floats, length: float, add: bool) -> Bees:
    """The labels with the poses that the looks agree on, and if `add` the bees without one."""
    rows, spare = labelled.rows, found.score > POSSIBLE
    gaps = distances(labelled.centre[:, None], found.centre) / length
    for own, other in matched(np.where(spare & (gaps < 0.3), gaps, np.inf)):
        if np.isnan(rows[own, 5:9]).all() and agreement[other] > AGREEMENT:
            rows[own, 5:9] = found.rows[other, 5:9]
        spare[other] = False
    extra = found.rows
    extra[:, 0], extra[:, 9:] = found.score > SURE, np.nan
    extra[agreement <= AGREEMENT, 5:9] = np.nan
    apart = gaps.min(0, initial=np.inf) > 0.4
    return Bees.from_rows(np.concatenate([rows, extra[spare & apart & add]]))


async def _labels(scene: Scene, photo: Photo, length: float | None, add: bool) -> Bees:
    length = length or teacher.usual_length(await teacher.search(scene, 1))
    if length is None:
        return photo.bees
    near = photo.bees.centre if len(photo.bees) else None
    found, agreement = await find.study(scene, max(length, SHORTEST), looks=LOOKS, near=near)
    return complete(photo.bees, found, agreement, length, add)


def _relabel(predict: Predict, photos: list[Photo], add: bool) -> list[Floats]:
    steps = []
    for camera, group in groupby(photos, lambda photo: photo.camera):
        own = list(group)
        for photo in own:
            alike = [photo] if camera in sources.MIXED else own
            length = data.typical_length(alike) if any(len(p.bees) for p in alike) else None
            steps.append(partial(_labels, photo=photo, length=length, add=add))
    return [bees.rows for bees in product.apply_each(steps, predict, (p.image for p in photos))]


def _in_torch(run: Path) -> Predict:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    predict = predictor(load_weights(TeacherNet(), run).to(device), ("bees", "hornet"))

    def fast(image: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
        with fast_precision(device):
            return predict(image)

    return fast


def _with_rows(photos: list[Photo], labels: list[Floats]) -> list[Photo]:
    """Without the pictures that had no label, and in which the teacher is sure of no bee."""
    pairs = zip(photos, map(Bees.from_rows, labels), strict=True)
    kept = (
        (p, bees) for p, bees in pairs if p.camera not in sources.UNLABELLED or bees.score.any()
    )
    return [replace(photo, bees=bees) for photo, bees in kept]


def relabelled(
    model: Path, folder: Path, photos: list[Photo], whole: bool
) -> tuple[list[Photo], list[Sprite]]:
    """The photos, with the unlabelled ones beside `folder`, and bees that are cut out of them.

    `model` is the teacher's release or run. A run keeps the result for the next that asks.
    """
    is_run = (model / WEIGHTS).exists()
    if not whole:
        photos = photos + sources.unlabelled(folder)
    key = hashlib.sha256(repr([whole, [(p.name, p.bees.rows.tolist()) for p in photos]]).encode())
    key.update((model / (WEIGHTS if is_run else "teacher.json")).read_bytes())
    kept = model / f"labels-{key.hexdigest()[:12]}.pt"
    if is_run and kept.exists():
        rows, cut = torch.load(kept)
        labels = [own.numpy() for own in rows]
        sprites = [Sprite(image.numpy(), *facts) for image, *facts in cut]
    else:
        labels = _relabel(
            _in_torch(model) if is_run else Model(model, "teacher"), photos, not whole
        )
        bees = [p for p in _with_rows(photos, labels) if p.camera != sources.HORNETS]
        sprites = [] if whole else cutting.segmented(bees)
        if is_run:
            cut = [
                (torch.tensor(s.image), s.camera, float(s.drone), float(s.pollen)) for s in sprites
            ]
            torch.save((list(map(torch.tensor, labels)), cut), kept)
    return _with_rows(photos, labels), sprites
