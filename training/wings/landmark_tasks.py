"""Training of the two landmark networks. They share their data, interface and metrics."""

import math
from functools import cache
from pathlib import Path
from typing import ClassVar

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional as F

from beelens.core.geometry import Floats
from beelens.wings.anatomy import LANDMARKS
from training import augment
from training.layers import gaussian_targets
from training.task import Batch, Interface, Predict, Recipe, Report, Task
from training.wings import canvases, data, landmark_net, metrics, peer_net
from training.wings.data import LabelledWing
from training.wings.landmark_net import HEIGHT, WIDTH, LandmarkNet, soft_argmax
from training.wings.peer_net import PeerNet


class LandmarkTask(Task):
    interface = Interface("landmarks", (1, 1, HEIGHT, WIDTH), ("points", "confidence"))

    def __init__(self, folder: Path, split: str) -> None:
        self.split = data.split(data.read_wings(folder), split)

    def validate(self, predict: Predict) -> float | None:
        if not self.split.validation:
            return None
        return float(metrics.errors(metrics.letterboxed(predict, self.split.validation)).mean())

    def test(self, predict: Predict) -> Report:
        results = metrics.letterboxed(predict, self.split.test or self.split.train)
        return {"held_out": bool(self.split.test), **metrics.report(results)}

    def example(self, predict: Predict) -> Image.Image:
        return metrics.example(predict)

    def describe(self) -> Report:
        return {"training_wings": len(self.split.train)}


@cache
def _letterboxed(wing: LabelledWing) -> tuple[NDArray[np.uint8], Floats]:
    picture, landmarks = wing.load()
    canvas, scale = metrics.letterbox(picture)
    return canvas[None], landmarks * scale


class PeerTask(LandmarkTask):
    """The card's recipe."""

    facts: ClassVar[Report] = {"backbone": "efficientnet_b0", "landmark_count": LANDMARKS}
    EPOCHS, BATCH_SIZE = 30, 128

    @staticmethod
    def network(pretrained: bool = False) -> nn.Module:
        return PeerNet(pretrained)

    def recipe(self) -> Recipe:
        steps = self.EPOCHS * math.ceil(len(self.split.train) / self.BATCH_SIZE)
        return Recipe(steps, self.BATCH_SIZE, 4e-3, 1e-4, "adamw", warm_up=500)

    def batch(self, rng: Generator, step: int, size: int) -> Batch:
        wings = self.split.train
        epoch, place = divmod(step, math.ceil(len(wings) / size))
        order = np.random.default_rng(epoch).permutation(len(wings))
        chosen = order.take(range(place * size, (place + 1) * size), mode="wrap")
        images, points = zip(*(_letterboxed(wings[index]) for index in chosen), strict=True)
        return {
            "image": torch.tensor(np.stack(images)),
            "points": torch.tensor(np.stack(points)).float(),
        }

    def losses(self, network: PeerNet, batch: Batch) -> dict[str, Tensor]:
        with torch.autocast("cuda", enabled=False):
            images, points = augment.move(batch["image"] / 255, batch["points"])
            images = augment.blur_and_noise(augment.tones(images))
        logits = network.logits(images)
        shown = ((points >= 0) & (points < points.new_tensor([WIDTH, HEIGHT]))).all(-1)
        targets = gaussian_targets(points, network.centres, sigma=peer_net.STRIDE)
        divergence = F.kl_div(logits.log_softmax(-1), targets, reduction="none").sum(-1)
        gaps = (network.soft_argmax(logits.softmax(-1)) - points).abs().mean(-1) / peer_net.STRIDE
        return {"kl": divergence[shown].mean(), "l1": gaps[shown].mean()}


def _voting_loss(
    logits: Tensor, votes: Tensor, points: Tensor, centres: Tensor, stride: int
) -> Tensor:
    """Per landmark: the cells near it should stand out, and each should point at it."""
    targets = gaussian_targets(points, centres, sigma=0.6 * stride)
    gaps = (votes - points[..., None]).abs().sum(2) / stride
    return (F.kl_div(logits.log_softmax(-1), targets, reduction="none") + 2 * targets * gaps).sum(
        -1
    )


class OurTask(LandmarkTask):
    facts: ClassVar[Report] = {
        "backbone": "glance-and-close-look",
        "landmark_count": LANDMARKS,
        "full_confidence": 1,
    }
    # The confidence learns exp(-(error / this)²), in patch pixels, and 0 for a hidden landmark.
    TOLERANCE = 4.0
    STRETCH = 0.1

    @staticmethod
    def network(pretrained: bool = False) -> nn.Module:
        return LandmarkNet()

    def recipe(self) -> Recipe:
        return Recipe(3500, 8, 6e-3, 0.05, "muon", warm_up=100)

    def batch(self, rng: Generator, step: int, size: int) -> Batch:
        made = [canvases.synthesise(rng, self.split.train) for _ in range(size)]
        return {
            "image": torch.from_numpy(np.stack([canvas.image[None] for canvas in made])),
            "points": torch.tensor(np.stack([canvas.points for canvas in made])).float(),
            "visible": torch.from_numpy(np.stack([canvas.visible for canvas in made])),
            "sound": torch.from_numpy(np.stack([canvas.sound for canvas in made])),
            "drawn": torch.tensor([canvas.drawn for canvas in made]),
        }

    def losses(self, network: LandmarkNet, batch: Batch) -> dict[str, Tensor]:
        images, points, visible = (
            augment.tones(batch["image"] / 255),
            batch["points"],
            batch["visible"],
        )
        logits, votes, soundness = network.glance(images)
        glance = _voting_loss(
            logits, votes, points, network.glance.centres, landmark_net.GLANCE_STRIDE
        )

        # The close look learns from the labels with a glance's errors added, and from blunders.
        with torch.autocast("cuda", enabled=False):
            # Each patch gets its own stretch and shear, as junctions of other wings have.
            stretch = torch.eye(2, device=points.device) + self.STRETCH * torch.randn(
                *points.shape, 2, device=points.device
            )
            axes = stretch @ network.axes(points)[:, None]
            blunder = torch.rand_like(points[..., :1]) < 0.12
            offsets = torch.randn_like(points) * torch.where(blunder, 35, 3.2)
            patches = network.patches(images, points - (offsets[:, :, None] @ axes)[:, :, 0], axes)
        logits, votes, sureness = network.close_look(patches)
        reach = offsets.abs().amax(-1)
        found = visible & (reach < 13)
        centres = network.close_look.centres
        close = _voting_loss(logits, votes, offsets, centres, landmark_net.PATCH_STRIDE)
        errors = (soft_argmax(logits, votes) - offsets).norm(dim=-1)
        deserved = (visible & (reach < 16)) * (-((errors.detach() / self.TOLERANCE) ** 2)).exp()
        exact = found & ~batch["drawn"][:, None]
        return {
            "glance": glance.mean(),
            "close look": 0.5 * (close * found).mean(),
            "error": (errors * exact).sum() / exact.sum().clamp(min=1),
            "damage": 3 * F.binary_cross_entropy_with_logits(soundness, batch["sound"].float()),
            "confidence": 2 * F.binary_cross_entropy_with_logits(sureness, deserved),
        }
