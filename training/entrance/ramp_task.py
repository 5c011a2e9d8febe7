"""Training and testing of the ramp network."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.random import Generator
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional as F

from beelens.core.geometry import distances
from beelens.entrance.find import RAMP_SIDE, find_ramp
from beelens.entrance.ramp import Ramp
from training import raster
from training.entrance import colours, cutting, data, metrics, product, sources
from training.entrance.drawing import draw
from training.entrance.ramp_net import STRIDE, RampNet
from training.entrance.ramp_samples import RampSamples, ramp_of, read_ramps
from training.entrance.samples import Samples
from training.raster import Raster
from training.task import Batch, Interface, Predict, Recipe, Report, Task

TEST_HIVES, TEST_OTHERS = 200, 50


def score(images: Sequence[Raster], truths: Sequence[Ramp], found: Sequence[Ramp | None]) -> Report:
    """A ramp that is not found scores 0."""
    rows = np.zeros((len(images), 4))
    for row, image, truth, ramp in zip(rows, images, truths, found, strict=True):
        if ramp:
            size = image.shape[1], image.shape[0]
            turns = [distances(np.roll(ramp.corners, n, 0), truth.corners).sum() for n in range(4)]
            row[:] = 1, *metrics.ramp_iou(truth.corners, ramp.corners, size), np.argmin(turns) == 0
    names = ("found", "iou_by_corners", "iou_by_box", "right_hive_side")
    return {"ramps": len(images)} | dict(zip(names, rows.mean(0).tolist(), strict=True))


class RampTask(Task):
    interface = Interface("ramp", (1, 3, RAMP_SIDE, RAMP_SIDE), ("corners", "score"))
    facts: ClassVar[Report] = {"backbone": "corner-votes"}
    default_split = "all"

    def __init__(self, folder: Path, split: str, labels: str = "ramps") -> None:
        """`labels` names the folder beside `images` that has YOLO labels with four corners."""
        self.labels, self.split = labels, data.split(read_ramps(folder, labels), split)
        self.sprites = list(cutting.from_crops(folder / "upright-crops"))
        samples = Samples([], self.sprites, sources.scenery(folder))
        labelled = [(p, ramp) for p in self.split.train if (ramp := ramp_of(p, labels))]
        self.samples = RampSamples(samples, labelled)
        self.unseen = RampSamples(Samples([], self.sprites, [], seed=1), [])

    @staticmethod
    def network(pretrained: bool = False) -> nn.Module:
        return RampNet()

    def recipe(self) -> Recipe:
        return Recipe(12_000, 64, 3e-3, 0.03, "muon", warm_up=100)

    def batch(self, rng: Generator, step: int, size: int) -> Batch:
        samples, cells = list(islice(self.samples.make(rng), size)), (RAMP_SIDE // STRIDE,) * 2
        areas = [
            raster.polygon_mask(cells, (sample.corners + 0.5) / STRIDE - 0.5)
            if sample.ramp
            else np.zeros(cells, np.float32)
            for sample in samples
        ]
        return {
            "image": torch.from_numpy(np.stack([sample.image for sample in samples])),
            "corners": torch.tensor(np.stack([sample.corners for sample in samples])).float(),
            "first": torch.tensor([sample.first for sample in samples]),
            "area": torch.from_numpy(np.stack(areas)),
        }

    def losses(self, network: Any, batch: Batch) -> dict[str, Tensor]:
        verdict, corners, area = network.parts(
            colours.vary(batch["image"].permute(0, 3, 1, 2) / 255)
        )
        there, wanted = batch["corners"][:, 0, 0].isfinite().float(), batch["corners"].nan_to_num()
        # An error costs overlap in proportion to the ramp's extent in that direction.
        extent = (wanted.amax(1, keepdim=True) - wanted.amin(1, keepdim=True)).clamp(min=16)
        gaps = ((corners - wanted).abs() / extent * 10).log1p().mean((1, 2))
        side = F.cross_entropy(verdict[:, 1:], batch["first"], reduction="none")
        return {
            "ramp": 0.5 * F.binary_cross_entropy_with_logits(verdict[:, 0], there),
            "corners": 4 * (gaps * there).mean(),
            "side": 0.4 * (side * there).mean(),
            "area": 2 * F.binary_cross_entropy_with_logits(area, batch["area"]),
        }

    def _real_figures(self, predict: Predict, photos: list[data.Photo]) -> Report:
        images, truths = [p.image for p in photos], [ramp_of(p, self.labels) for p in photos]
        return score(images, list(filter(None, truths)), product.apply(find_ramp, predict, images))

    def validate(self, predict: Predict) -> float | None:
        photos = self.split.validation
        return 1 - self._real_figures(predict, photos)["iou_by_corners"] if photos else None

    def test(self, predict: Predict) -> Report:
        if photos := self.split.test:
            return {"data": "real pictures", "held_out": True} | self._real_figures(predict, photos)
        rng = np.random.default_rng(1 << 40)
        samples = [self.unseen.with_ramp(rng) for _ in range(TEST_HIVES)]
        images, truths = [s.image for s in samples], [s.ramp for s in samples if s.ramp]
        others = [self.unseen.without_ramp(rng).image for _ in range(TEST_OTHERS)]
        false = sum(map(bool, product.apply(find_ramp, predict, others))) / TEST_OTHERS
        figures = score(images, truths, product.apply(find_ramp, predict, images))
        return {"data": "synthesised hives", "held_out": True} | figures | {"false_ramps": false}

    def example(self, predict: Predict) -> Image.Image:
        beeless = RampSamples(Samples([], [], [], seed=1), [])
        image = beeless.with_ramp(np.random.default_rng(3)).image
        return draw(image, ramp=product.apply(find_ramp, predict, [image])[0])

    def describe(self) -> Report:
        return {"pictures": len(self.split.train)}
