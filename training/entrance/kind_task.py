"""Trains the pose network's close look for drones and pollen, and leaves the rest as it is."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F

from beelens.core.errors import InputError
from training.entrance import colours
from training.entrance.kind_samples import KindSamples
from training.entrance.pose_task import PoseTask
from training.task import Batch, Recipe


class KindTask(PoseTask):
    def __init__(self, folder: Path, split: str, teacher: str = "") -> None:
        super().__init__(folder, split, teacher)
        self.bees = KindSamples(self.samples, self.photos)
        if not self.bees.cameras:
            raise InputError(f"no bee in {folder} is labelled as a drone or a pollen carrier")

    def recipe(self) -> Recipe:
        return Recipe(8000, 64, 4e-3, 0.1, "muon", warm_up=100)

    def batch(self, rng: Generator, step: int, size: int) -> Batch:
        bees, ends = zip(*(self.bees.make(rng) for _ in range(size)), strict=True)
        return {
            "image": torch.from_numpy(np.stack([bee.image for bee in bees])),
            "ends": torch.tensor(np.array(ends)[:, None]).float(),
            "kinds": torch.tensor([[bee.drone, bee.pollen] for bee in bees]).float(),
        }

    def losses(self, network: Any, batch: Batch) -> dict[str, Tensor]:
        logits = network.kinds(
            colours.vary(batch["image"].permute(0, 3, 1, 2) / 255), batch["ends"]
        )
        kinds = batch["kinds"]
        miss = F.binary_cross_entropy_with_logits(logits, kinds.nan_to_num(), reduction="none")
        return dict(zip(("drone", "pollen"), (miss * kinds.isfinite()).mean(0), strict=True))

    def validate(self, predict: Any) -> None:
        return None
