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
from training.entrance.relabelling import relabelled
from training.entrance.samples import Lengths, Sample, Samples
from training.raster import Raster
from training.task import Batch, Interface, Predict, Recipe, Report, Task

MOST_BEES = 40
TEST_PICTURES, TEST_SHAPE = 60, (224, 224)


def one_look(predict: Predict, image: Raster) -> Bees:
    planes = np.divide(image.transpose(2, 0, 1)[None], 255, dtype=np.float32, order="C")
    return Bees.from_rows(predict(planes)["bees"].astype(float))


def error(figures: Report) -> tuple[str, float]:
    """What to choose a model by, and its name. Labels without keypoints have only F1."""
    name = "map50-95" if "map50-95" in figures else "f1"
    return f"1 - {name}", 1 - figures[name]


def cases(predict: Predict, photos: list[Photo], detector: find.Detect = find.detect) -> list[Case]:
    """From whole pictures, at the scale that their labels give, down to doubtful bees."""
    lengths = [data.typical_length([photo] if len(photo.bees) else photos) for photo in photos]
    steps = [partial(find.study, length=length, detector=detector) for length in lengths]
    found = product.apply_each(steps, predict, [photo.image for photo in photos])
    return [Case(photo.bees, bees) for photo, (bees, _) in zip(photos, found, strict=True)]


class PoseTask(Task):
    interface = Interface("pose", (1, 3, 384, 640), ("bees", "features"), any_size=True)
    facts: ClassVar[Report] = {"backbone": "centre-point"}
    default_split = "all"
    shape, stride = (160, 160), STRIDE
    lengths: Lengths = (23, 43, 76)
    detector = staticmethod(find.detect)

    def __init__(
        self, folder: Path, split: str, teacher: str = "", labels: str = "partial"
    ) -> None:
        """`teacher` is a run or release that relabels. It adds no bee to `whole` labels."""
        self.split = data.split(data.read_photos(folder), split)
        self.photos = self.split.train + sources.mixed(folder)
        sprites = sources.sprites(folder, self.split.train)
        if teacher:
            self.photos, cut = relabelled(Path(teacher), folder, self.photos, labels == "whole")
            # Those are of many cameras, and the others of one.
            sprites += 2 * cut
        self.samples = sources.samples(folder, self.photos, sprites)

    @staticmethod
    def network(pretrained: bool = False) -> nn.Module:
        return PoseNet()

    def recipe(self) -> Recipe:
        return Recipe(30_000, 128, 4e-3, 0.03, "muon", warm_up=100)

    def stacked(self, samples: list[Sample]) -> Batch:
        bees = np.full((len(samples), MOST_BEES, COLUMNS), np.nan, np.float32)
        for rows, sample in zip(bees, samples, strict=True):
            rows[: len(sample.bees)] = sample.bees.rows[:MOST_BEES]
        cells = np.s_[self.stride // 2 :: self.stride, self.stride // 2 :: self.stride]
        return {
            "image": torch.from_numpy(np.stack([sample.image for sample in samples])),
            "bees": torch.from_numpy(bees),
            "unknown": torch.from_numpy(np.stack([s.unknown[cells] > 100 for s in samples])),
        }

    def batch(self, rng: Generator, step: int, size: int) -> Batch:
        """Half as many samples, since making them is the slow part. `doubled` adds the rest."""
        count = (size + 1) // 2
        return self.stacked(
            [self.samples.make(rng, self.shape, self.lengths) for _ in range(count)]
        )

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
        return pose_loss.losses(network.maps(images), bees, unknown, STRIDE)

    @staticmethod
    def as_bees(predict: Predict) -> Predict:
        """Adds whatever steps lead from the graph's outputs to `bees`."""
        return predict

    @cached_property
    def _invented(self) -> list[Sample]:
        """Bees that were trained on, on new boards, in new places."""
        others, rng = Samples([], self.samples.sprites, [], 1), np.random.default_rng(1 << 40)
        return [others.make(rng, TEST_SHAPE, self.lengths) for _ in range(TEST_PICTURES)]

    def invented_figures(self, predict: Predict) -> Report:
        scored = []
        for sample in self._invented:
            sure, found = sample.bees.score > 0, one_look(self.as_bees(predict), sample.image)
            scored.append(Case(sample.bees[sure], found, sample.bees.box[~sure]))
        return metrics.summarise(scored, find.SURE)

    def real_figures(self, predict: Predict, photos: list[Photo]) -> Report:
        return metrics.summarise(cases(self.as_bees(predict), photos, self.detector), find.SURE)

    def validate(self, predict: Predict) -> float | None:
        if not self.split.validation:
            return None
        return error(self.real_figures(predict, self.split.validation))[1]

    def test(self, predict: Predict) -> Report:
        if photos := self.split.test:
            figures = self.real_figures(predict, photos)
            return {"data": f"{len(photos)} pictures", "held_out": True} | figures
        about = {"data": f"{TEST_PICTURES} synthesised pictures", "held_out": False}
        return about | self.invented_figures(predict)

    def example(self, predict: Predict) -> Image.Image:
        image, _ = drawn.board(0, 4, 48, (224, 224))
        bees = one_look(self.as_bees(predict), image)
        return draw(image, bees[bees.score >= find.SURE])

    def describe(self) -> Report:
        return {"pictures": len(self.split.train)}
