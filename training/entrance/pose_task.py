"""Training and testing of pose networks. The papers' networks share all but network and loss."""

from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.random import Generator
from PIL import Image
from torch import Tensor, nn

from beelens.entrance import find
from beelens.entrance.bees import COLUMNS, Bees
from training.entrance import colours, data, drawn, metrics, pose_loss, product, sources
from training.entrance.data import Photo
from training.entrance.drawing import draw
from training.entrance.metrics import Case
from training.entrance.pose_net import STRIDE, PoseNet
from training.entrance.samples import Sample, Samples
from training.raster import Raster
from training.task import Batch, Interface, Predict, Recipe, Report, Task

SHAPE = (160, 160)
MOST_BEES = 40
TEST_PICTURES, TEST_SHAPE = 60, (256, 256)


def one_look(predict: Predict, image: Raster) -> Bees:
    planes = np.divide(image.transpose(2, 0, 1)[None], 255, dtype=np.float32, order="C")
    return Bees.from_rows(predict(planes)["bees"].astype(float))


def error(figures: Report) -> tuple[str, float]:
    """What to choose a model by, and its name. Labels without keypoints have only F1."""
    name = "map50-95" if "map50-95" in figures else "f1"
    return f"1 - {name}", 1 - figures[name]


def cases(predict: Predict, photos: list[Photo]) -> list[Case]:
    """From whole pictures, as the product finds them, down to doubtful bees."""
    found = product.apply(partial(find.find_bees, least=0), predict, (p.image for p in photos))
    return [Case(photo.bees, bees) for photo, bees in zip(photos, found, strict=True)]


class PoseTask(Task):
    interface = Interface("pose", (1, 3, 384, 640), ("bees",), any_size=True)
    facts: ClassVar[Report] = {"backbone": "centre-point"}
    default_split = "all"

    def __init__(self, folder: Path, split: str, guesses: str = "") -> None:
        """`guesses` is a file from `training.entrance.guesses`."""
        self.split = data.split(data.read_photos(folder), split)
        self.samples = sources.samples(folder, self.split.train, guesses)

    @staticmethod
    def network(pretrained: bool = False) -> nn.Module:
        return PoseNet()

    def recipe(self) -> Recipe:
        return Recipe(30_000, 128, 4e-3, 0.03, "muon", warm_up=100)

    def batch(self, rng: Generator, step: int, size: int) -> Batch:
        """Half as many samples, since making them is the slow part. `doubled` adds the rest."""
        samples = [self.samples.make(rng, SHAPE) for _ in range((size + 1) // 2)]
        bees = np.full((len(samples), MOST_BEES, COLUMNS), np.nan, np.float32)
        for rows, sample in zip(bees, samples, strict=True):
            rows[: len(sample.bees)] = sample.bees.rows[:MOST_BEES]
        cells = np.s_[STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE]
        return {
            "image": torch.from_numpy(np.stack([sample.image for sample in samples])),
            "bees": torch.from_numpy(bees),
            "unknown": torch.from_numpy(np.stack([s.unknown[cells] > 100 for s in samples])),
        }

    @staticmethod
    def doubled(batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """Pictures, bees and unknown cells: each sample as made, and with x and y swapped."""
        images, unknown = (
            torch.cat([batch[k], batch[k].transpose(1, 2)]) for k in ("image", "unknown")
        )
        bees = torch.cat([batch["bees"], batch["bees"][..., [0, 2, 1, 4, 3, 6, 5, 8, 7, 9, 10]]])
        return colours.vary(images.permute(0, 3, 1, 2) / 255), bees, unknown

    def losses(self, network: Any, batch: Batch) -> dict[str, Tensor]:
        images, bees, unknown = self.doubled(batch)
        return pose_loss.losses(network.maps(images), bees, unknown)

    @staticmethod
    def as_bees(predict: Predict) -> Predict:
        """Adds whatever steps lead from the graph's outputs to `bees`."""
        return predict

    @cached_property
    def _invented(self) -> list[Sample]:
        """Bees that were trained on, on new boards, in new places."""
        others, rng = Samples([], self.samples.sprites, [], 1), np.random.default_rng(1 << 40)
        return [others.make(rng, TEST_SHAPE) for _ in range(TEST_PICTURES)]

    def invented_figures(self, predict: Predict) -> Report:
        scored = []
        for sample in self._invented:
            sure, found = sample.bees.score > 0, one_look(self.as_bees(predict), sample.image)
            scored.append(Case(sample.bees[sure], found, sample.bees.box[~sure]))
        return metrics.summarise(scored, find.SURE)

    def validate(self, predict: Predict) -> float | None:
        if not self.split.validation:
            return None
        figures = metrics.summarise(cases(self.as_bees(predict), self.split.validation), find.SURE)
        return error(figures)[1]

    def test(self, predict: Predict) -> Report:
        if photos := self.split.test:
            figures = metrics.summarise(cases(self.as_bees(predict), photos), find.SURE)
            return {"data": f"{len(photos)} pictures", "held_out": True} | figures
        about = {"data": f"{TEST_PICTURES} synthesised pictures", "held_out": False}
        return about | self.invented_figures(predict)

    def example(self, predict: Predict) -> Image.Image:
        image, _ = drawn.board(0, 12, 48, (256, 384))
        bees = one_look(self.as_bees(predict), image)
        return draw(image, bees[bees.score >= find.SURE])

    def describe(self) -> Report:
        return {"pictures": len(self.split.train), "cut_out_bees": len(self.samples.sprites)}


class WidePoseTask(PoseTask):
    """Too slow to ship, and the better source of pseudo-labels."""

    @staticmethod
    def network(pretrained: bool = False) -> nn.Module:
        return PoseNet(width=3)
