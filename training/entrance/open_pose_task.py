"""Training of OpenBeePose and OpenPose, on the same samples as our own pose network."""

from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from torch import Tensor, nn
from torch.nn import functional as F

from beelens.core.errors import InputError
from beelens.entrance.bees import Bees
from training.entrance import open_pose_net
from training.entrance.open_pose_net import LOWEST_SCORE, STRIDE, OpenPoseNet
from training.entrance.pose_task import PoseTask
from training.layers import cell_centres
from training.task import Batch, Interface, Predict, Recipe, Report

# Pixels. No bee in a sample is nearly so long.
FAR_TOO_LONG = 135


def targets(bees: Tensor, centres: Tensor, sigma: float, width: float) -> tuple[Tensor, Tensor]:
    """Fields and confidences [batch, 2, cells], from rows of bees [batch, bees, 11]."""
    ends = torch.unflatten(bees[..., 5:9], 2, (2, 2))
    offsets = centres - ends[..., None]
    confidence = (-offsets.square().sum(3) / sigma**2).exp().nan_to_num().amax(1)
    body = (ends[:, :, 1] - ends[:, :, 0])[..., None]
    length = body.norm(dim=2)
    way = body / length[:, :, None]
    along = (offsets[:, :, 0] * way).sum(2)
    across = (offsets[:, :, 0].flip(2) * way).diff(dim=2)[:, :, 0].abs()
    inside = ((along >= 0) & (along <= length) & (across <= width))[:, :, None]
    return (way.nan_to_num() * inside).sum(1) / inside.sum(1).clamp(min=1), confidence


def pair(heads: NDArray[Any], stingers: NDArray[Any], affinity: NDArray[Any]) -> Bees:
    """The Hungarian pairing of the graph's outputs."""
    seen = (heads[:, :1] > LOWEST_SCORE) & (stingers[:, 0] > LOWEST_SCORE)
    length = np.linalg.norm(heads[:, None, 1:] - stingers[:, 1:], axis=2)
    support = affinity.clip(0) * seen * (length < FAR_TOO_LONG)
    first, second = linear_sum_assignment(support, maximize=True)
    first, second = (index[support[first, second] > 0] for index in (first, second))
    head, stinger = heads[first], stingers[second]
    score = ((head[:, 0] + stinger[:, 0] + support[first, second]) / 3).clip(0, 1)
    return replace(Bees.from_ends(np.stack([head[:, 1:], stinger[:, 1:]], 1)), score=score)


class OpenBeePoseTask(PoseTask):
    interface = Interface("open-pose", (1, 3, 384, 640), ("heads", "stingers", "affinity"), True)
    facts: ClassVar[Report] = {"backbone": "OpenBeePose"}

    def __init__(
        self, folder: Path, split: str, teacher: str = "", sigma: str = "7", width: str = "5"
    ) -> None:
        """`sigma` of the confidence maps and the field's `width` on each side, in pixels."""
        try:
            self.sigma, self.width = float(sigma), float(width)
        except ValueError as error:
            raise InputError("sigma and width are numbers of pixels") from error
        super().__init__(folder, split, teacher)

    @staticmethod
    def network(pretrained: bool = False) -> nn.Module:
        return OpenPoseNet(open_pose_net.OPEN_BEE_POSE, pretrained)

    def recipe(self) -> Recipe:
        """The paper's Adam and rate. 80 crops hold the pixels of 4 of its half-size frames."""
        return Recipe(2800, 80, 5e-5, 0, "adamw", warm_up=0)

    def losses(self, network: Any, batch: Batch) -> dict[str, Tensor]:
        images, bees, unknown = self.doubled(batch)
        fields, confidences = network.stages(images)
        shape = fields[0].shape[2:]
        centres = cell_centres(shape[0], shape[1], STRIDE).to(images.device)
        wanted = targets(bees, centres, self.sigma, self.width)
        # OpenPose masks out whoever has no keypoints.
        offsets = centres - bees[..., 1:3, None]
        boxed = ((offsets > 0) & (offsets < bees[..., 3:5, None])).all(2)
        vague = (boxed & bees[..., 5:9].isnan().any(2, keepdim=True)).any(1, keepdim=True)
        counts = ~vague & (F.interpolate(unknown[:, None].float(), shape).flatten(2) == 0)
        return {
            name: torch.stack(
                [((maps.flatten(2) - goal).square() * counts).mean() for maps in stages]
            ).sum()
            for name, stages, goal in zip(
                ("field", "confidence"), (fields, confidences), wanted, strict=True
            )
        }

    @staticmethod
    def as_bees(predict: Predict) -> Predict:
        return lambda image: {"bees": pair(**predict(image)).rows.astype(np.float32)}


class OpenPoseTask(OpenBeePoseTask):
    facts: ClassVar[Report] = {"backbone": "OpenPose"}

    @staticmethod
    def network(pretrained: bool = False) -> nn.Module:
        return OpenPoseNet(open_pose_net.OPEN_POSE, pretrained)
