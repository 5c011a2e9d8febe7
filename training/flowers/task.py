"""Training and testing of the flower-visitor detector, on synthesised meadows."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np
import torch
from numpy.random import Generator
from PIL import Image, ImageDraw
from torch import Tensor, nn

from beelens.core.geometry import Floats, distances
from training.flowers.losses import camera, losses
from training.flowers.net import VisitorNet
from training.flowers.samples import BEE, FRAMES_PER_MEADOW, SIDE, UNSURE, Sample, samples
from training.flowers.stock import Sources, Stock
from training.task import Batch, Interface, Predict, Recipe, Report, Task

STOCK_BEES = 2400
TEST_MEADOWS = 250


def _samples(rng: Generator, stock: Stock, meadows: int) -> Iterator[Sample]:
    for _ in range(meadows):
        yield from samples(rng, stock)


def _find(predict: Predict, sample: Sample) -> Floats:
    pair = np.stack([sample.frame, sample.background]).transpose(0, 3, 1, 2)
    rows = predict(np.divide(pair, 255, dtype=np.float32, order="C"))["bees"].astype(float)
    return np.asarray(rows[rows[:, 0] > 0.5])


class VisitorTask(Task):
    """Every split holds the same bees and photos out, since the long tests need them unseen."""

    interface = Interface("visitors", (2, 3, 256, 384), ("bees", "light"), any_size=True)
    facts: ClassVar[Report] = {"backbone": "proposals and a close look"}

    def __init__(self, folder: Path, split: str) -> None:
        self.folder, self.sources = folder, Sources.read(folder, held_out=False)

    @cached_property
    def stock(self) -> Stock:
        return Stock.make(np.random.default_rng(0), self.sources, STOCK_BEES)

    @staticmethod
    def network(pretrained: bool = False) -> nn.Module:
        return VisitorNet()

    def recipe(self) -> Recipe:
        # Made here, the stock is shared by the processes that make batches.
        _ = self.stock
        return Recipe(16000, 64, 5e-3, 0.03, "muon", warm_up=100)

    def batch(self, rng: Generator, step: int, size: int) -> Batch:
        made = list(_samples(rng, self.stock, -(-size // FRAMES_PER_MEADOW)))[:size]
        return {
            "pairs": torch.from_numpy(np.array([(s.frame, s.background) for s in made])),
            "things": torch.from_numpy(np.array([s.things for s in made], np.float32)),
        }

    def losses(self, network: VisitorNet, batch: Batch) -> dict[str, Tensor]:
        pairs = camera(batch["pairs"].permute(0, 1, 4, 2, 3).contiguous() / 255)
        return losses(network, pairs.flatten(1, 2), batch["things"])

    def validate(self, predict: Predict) -> None:
        return None

    def test(self, predict: Predict) -> Report:
        rng = np.random.default_rng(1 << 40)
        stock = Stock.make(rng, Sources.read(self.folder, held_out=True), 300, drawn=0)
        wanted = found = extra = 0
        for sample in _samples(rng, stock, TEST_MEADOWS):
            rows = _find(predict, sample)
            claimed = np.zeros(len(rows), bool)
            for x, y, width, height, kind in sample.things.tolist():
                near = distances(rows[:, 1:3], np.array([x, y])) < 0.5 * max(width, height)
                claimed |= near & (kind in (BEE, UNSURE))
                wanted += kind == BEE
                found += kind == BEE and bool(near.any())
            extra += int((~claimed).sum())
        return {
            "data": f"{TEST_MEADOWS * FRAMES_PER_MEADOW} synthesised frames of {SIDE} px, "
            "as hard as those of training, with held-out bees and photos",
            "bees": wanted,
            "recall": found / wanted,
            "precision": found / max(1, found + extra),
        }

    def example(self, predict: Predict) -> Image.Image:
        rng, sheet = np.random.default_rng(3), Image.new("RGB", (4 * SIDE, SIDE))
        drawn = list(_samples(rng, Stock.make(rng, Sources(), 64), 4))[::FRAMES_PER_MEADOW]
        for index, sample in enumerate(drawn):
            picture = Image.fromarray(sample.frame)
            for _, x, y, width, height in _find(predict, sample)[:, :5].tolist():
                box = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
                ImageDraw.Draw(picture).rectangle(box, outline="red")
            sheet.paste(picture, (index * SIDE, 0))
        return sheet

    def describe(self) -> Report:
        return {"cutouts": len(self.sources.cutouts), "photos": len(self.sources.photos)}
