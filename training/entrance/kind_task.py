"""Trains the pose network's close look, for pollen and for false finds. The rest stays as it is."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional as F

from beelens.core.errors import InputError
from training.augment import uniform
from training.entrance import colours, kind_net, pose_net
from training.entrance.kind_samples import KindSamples
from training.entrance.pose_task import PoseTask
from training.task import Batch, Recipe

# The candidates of each picture that are checked.
CANDIDATES = 8
# In a bee's lengths. The best candidate this near is right. Others within the second are spared.
RIGHT, SPARED = 0.3, 0.42


def verdicts(rows: Tensor, bees: Tensor, unknown: Tensor) -> Tensor:
    """For a picture's candidates, best first: 1 for a bee, 0 for none, and NaN where in doubt."""
    centres, truth = (boxes[:, 1:3] + boxes[:, 3:5] / 2 for boxes in (rows, bees))
    gaps = ((centres[:, None] - truth).norm(dim=2) / bees[:, 3:5].amax(1)).nan_to_num(9)
    near = (gaps < RIGHT) & (bees[:, 0] > 0)
    right = (near & (near.cumsum(0) == 1)).any(1)
    spared = ((gaps < SPARED) & (near.cumsum(0) == 0)).any(1)
    x, y = (centres // pose_net.STRIDE).long().clamp(0, len(unknown) - 1).T
    return torch.where(right, 1.0, torch.where(spared | unknown[y, x], torch.nan, 0.0))


class KindTask(PoseTask):
    def __init__(self, folder: Path, split: str, teacher: str = "") -> None:
        super().__init__(folder, split, teacher)
        self.bees = KindSamples(self.samples, self.photos)
        if not self.bees.cameras:
            raise InputError(f"no bee in {folder} is labelled as a pollen carrier")

    def recipe(self) -> Recipe:
        return Recipe(7000, 48, 4e-3, 0.1, "muon", warm_up=100)

    def batch(self, rng: Generator, step: int, size: int) -> Batch:
        bees, ends = zip(*(self.bees.make(rng) for _ in range(size)), strict=True)
        return super().batch(rng, step, 1 + size // 4) | {
            "portraits": torch.from_numpy(np.stack([bee.image for bee in bees])),
            "ends": torch.tensor(np.array(ends)[:, None]).float(),
            "pollen": torch.tensor([bee.pollen for bee in bees]).float(),
        }

    @torch.no_grad()
    def _candidates(self, network: Any, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """Their crops, their scores' logits, and their verdicts."""
        images, bees, unknown = self.doubled(batch)
        found = []
        for index, maps in enumerate(network.eval().maps(images)):
            votes, _ = pose_net.merged_peaks(maps[None], pose_net.STRIDE)
            votes = votes[votes[:, 0].argsort(descending=True)]
            rows = pose_net.as_rows(votes)
            wanted = verdicts(rows, bees[index], unknown[index])
            kept = wanted.isfinite().nonzero()[:CANDIDATES, 0]
            crops = kind_net.upright(images[index, None], rows[None, kept, 5:])
            found.append((crops, votes[kept, 0], wanted[kept]))
        crops, logits, wanted = map(torch.cat, zip(*found, strict=True))
        return crops, logits, wanted

    def losses(self, network: Any, batch: Batch) -> dict[str, Tensor]:
        crops, logits, wanted = self._candidates(network, batch)
        plain = batch["portraits"].permute(0, 3, 1, 2) / 255
        # Pollen is told by its colour, so that is varied less.
        portraits = plain.lerp(colours.vary(plain), uniform(plain, 0, 1))
        network.kinds.checks.fill_(1)
        both = torch.cat([crops, kind_net.upright(portraits, batch["ends"])])
        check, pollen = network.kinds.train()(both)[0].T
        miss = F.binary_cross_entropy_with_logits
        return {
            "check": miss(logits + check[: len(crops)], wanted, reduction="sum")
            / max(1, len(crops)),
            "pollen": miss(pollen[len(crops) :], batch["pollen"]),
        }

    def validate(self, predict: Any) -> None:
        return None
