"""Trains the teacher, which finds bees of any size, and tells hornets and shadows from them."""

from typing import Any, ClassVar

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional as F

from beelens.entrance import teacher
from beelens.entrance.framing import TILE
from training.entrance import colours, pose_loss, teacher_net
from training.entrance.pose_task import PoseTask
from training.entrance.samples import Lengths
from training.entrance.teacher_net import SHADOW, TeacherNet
from training.layers import cell_centres
from training.task import Batch, Interface, Recipe, Report

# This share of the samples has bees of any size, by which the scale of a picture is found.
ANY_SIZE: tuple[float, Lengths] = 0.28, (13, 30, 200)
MOST_SHADOWS = 3


class TeacherTask(PoseTask):
    interface = Interface(
        "teacher", (1, 3, TILE, TILE), ("bees", "hornet"), any_size=True, int8=True
    )
    facts: ClassVar[Report] = {"backbone": teacher_net.SOURCE}
    gains_from_bf16 = True
    shape, stride = (182, 182), teacher_net.STRIDE
    lengths = (34, 52, 80)
    detector = staticmethod(teacher.detect)

    @staticmethod
    def network(pretrained: bool = False) -> nn.Module:
        network = TeacherNet()
        if pretrained:
            network.load_source()
        return network

    def recipe(self) -> Recipe:
        return Recipe(2000, 8, 3e-3, 0.03, "muon", warm_up=60)

    def batch(self, rng: Generator, step: int, size: int) -> Batch:
        lengths = (ANY_SIZE[1] if rng.random() < ANY_SIZE[0] else self.lengths for _ in range(size))
        samples = [self.samples.make(rng, self.shape, own) for own in lengths]
        shadows = np.full((size, MOST_SHADOWS, 2), 1e4, np.float32)
        for rows, sample in zip(shadows, samples, strict=True):
            rows[: len(sample.shadows)] = sample.shadows
        hornets = torch.tensor([float(sample.hornets) for sample in samples])
        return self.stacked(samples) | {"shadows": torch.from_numpy(shadows), "hornets": hornets}

    def losses(self, network: Any, batch: Batch) -> dict[str, Tensor]:
        maps = network.maps(colours.vary(batch["image"].permute(0, 3, 1, 2) / 255))
        bees = F.pad(batch["bees"], (0, 2))
        bees[..., -2] = batch["hornets"][:, None]
        with torch.autocast(maps.device.type, enabled=False):
            losses = pose_loss.losses(maps, bees, batch["unknown"], self.stride)
        centres = cell_centres(maps.shape[2], maps.shape[3], self.stride).to(maps.device)
        near = (batch["shadows"][..., None] - centres).norm(dim=2).amin(1) < self.stride
        middles = (bees[..., 1:3] + bees[..., 3:5] / 2).nan_to_num(1e4)
        near &= (middles[..., None] - centres).norm(dim=2).amin(1) > 4 * self.stride
        missed = F.softplus(-maps[:, SHADOW].flatten(1)) * near
        return losses | {"shadow": 0.1 * missed.sum() / near.sum().clamp(min=1)}
