"""Training and testing of the wing finder, on synthesised sheets."""

from pathlib import Path
from typing import ClassVar

import numpy as np
import torch
from numpy.random import Generator
from PIL import Image, ImageDraw
from torch import Tensor, nn
from torch.nn import functional as F

from beelens.core.geometry import Floats, distances
from beelens.native.models import as_input
from training import augment
from training.layers import cell_centres
from training.task import Batch, Interface, Predict, Recipe, Report, Task
from training.wings import data, finder_net
from training.wings.finder_net import STRIDE, FinderNet
from training.wings.sheets import Sheet, Sheets

SIDE = 144
TEST_SHEETS = 200
TEST_SHAPE = (256, 384)
TEST_SCORE = 0.4


def _targets(sheet: Sheet) -> dict[str, Floats]:
    """Per cell: the score, whether that counts, the other channels, and their weight."""
    centres = cell_centres(SIDE // STRIDE, SIDE // STRIDE, STRIDE).numpy().T
    score, weight, counts = np.zeros(len(centres)), np.zeros(len(centres)), np.ones(len(centres))
    values = np.zeros((len(centres), 7))
    for wing in sheet.wings:
        offset, (cos, sin) = wing.centre - centres, (np.cos(wing.angle), np.sin(wing.angle))
        along, across = offset @ (cos, sin), offset @ (-sin, cos)
        sigma = max(3.5, 0.055 * wing.length)
        bump = np.exp(-((along / 1.4) ** 2 + across**2) / (2 * sigma**2))
        if wing.optional:
            counts[bump > 0.02] = 0
            continue
        bump /= bump.max()
        own = (bump > score) & (bump > 0.15)
        weight[own] = bump[own] / bump[own].sum()
        values[own, :2] = offset[own] / STRIDE
        size = np.log(wing.length / finder_net.TYPICAL_LENGTH)
        values[own, 2:] = size, cos, sin, wing.mirrored, sheet.inverted
        score = np.maximum(score, bump)
    return {"score": score, "counts": counts, "values": values.T, "weight": weight}


def _find(predict: Predict, sheet: Sheet) -> Floats:
    rows = predict(as_input(sheet.image))["wings"].astype(float)
    return np.asarray(rows[rows[:, 0] > TEST_SCORE])


class FinderTask(Task):
    interface = Interface("finder", (1, 1, 256, 384), ("wings",), any_size=True)
    facts: ClassVar[Report] = {"backbone": "centre-point"}

    def __init__(self, folder: Path, split: str) -> None:
        self.split = data.split(data.read_wings(folder), split)
        self.sheets = Sheets(self.split.train)

    @staticmethod
    def network(pretrained: bool = False) -> nn.Module:
        return FinderNet()

    def recipe(self) -> Recipe:
        return Recipe(9000, 16, 6e-3, 0.03, "muon", warm_up=100)

    def batch(self, rng: Generator, step: int, size: int) -> Batch:
        sheets = [self.sheets.synthesise(rng, (SIDE, SIDE)) for _ in range(size)]
        targets = [_targets(sheet) for sheet in sheets]
        batch = {k: torch.tensor(np.stack([t[k] for t in targets])).float() for k in targets[0]}
        return batch | {"image": torch.from_numpy(np.stack([s.image[None] for s in sheets]))}

    def losses(self, network: FinderNet, batch: Batch) -> dict[str, Tensor]:
        maps = network.maps(augment.tones(batch["image"] / 255)).flatten(2)
        logits, score, weight = maps[:, finder_net.SCORE], batch["score"], batch["weight"]
        wings = weight.sum().clamp(min=1)
        miss = F.binary_cross_entropy_with_logits(logits, score, reduction="none")
        focal = miss * (logits.sigmoid() - score).abs() * batch["counts"]
        gaps = (maps[:, 1:6] - batch["values"][:, :5]).abs()
        pose = (gaps * gaps.new_tensor([0.5, 0.5, 3, 1.5, 1.5])[:, None]).sum(1)
        flags = F.binary_cross_entropy_with_logits(
            maps[:, finder_net.FLAGS], batch["values"][:, 5:], reduction="none"
        ).sum(1)
        return {
            "centre": focal.sum() / wings,
            "pose": (pose * weight).sum() / wings,
            "flags": (flags * weight).sum() / wings,
        }

    def validate(self, predict: Predict) -> None:
        return None

    def test(self, predict: Predict) -> Report:
        sheets, rng = Sheets(self.split.test or self.split.train), np.random.default_rng(1 << 40)
        wanted, extra, errors = 0, 0, []
        for _ in range(TEST_SHEETS):
            sheet = sheets.synthesise(rng, TEST_SHAPE)
            rows = _find(predict, sheet)
            claimed = np.zeros(len(rows), bool)
            for wing in sheet.wings:
                near = distances(rows[:, 1:3], wing.centre) < 0.15 * wing.length
                claimed |= near
                wanted += not wing.optional
                if near.any() and not wing.optional:
                    _, _, _, length, cos, sin, mirrored, _ = rows[near][0]
                    turn = abs(np.angle(complex(cos, sin) / np.exp(1j * wing.angle), deg=True))
                    errors.append(
                        (turn, abs(length / wing.length - 1), (mirrored > 0.5) == wing.mirrored)
                    )
            extra += int((~claimed).sum())
        turns, lengths, handed = np.array(errors).reshape(-1, 3).T
        return {
            "data": f"{TEST_SHEETS} synthesised sheets",
            "held_out": bool(self.split.test),
            "wings": wanted,
            "found": len(errors) / wanted,
            "extra": extra / wanted,
            "median_angle_error_degrees": float(np.median(turns)),
            "median_length_error": float(np.median(lengths)),
            "right_handedness": float(handed.mean()),
        }

    def example(self, predict: Predict) -> Image.Image:
        rng, drawn = np.random.default_rng(5), Sheets([])
        sheet = max(
            (drawn.synthesise(rng, TEST_SHAPE) for _ in range(3)), key=lambda s: len(s.wings)
        )
        picture = Image.fromarray(sheet.image).convert("RGB")
        pen = ImageDraw.Draw(picture)
        for _, x, y, length, cos, sin, _, _ in _find(predict, sheet):
            pen.line((x, y, x + cos * length / 2, y + sin * length / 2), "red")
            pen.circle((x, y), 2, "red")
        return picture

    def describe(self) -> Report:
        return {"training_wings": len(self.split.train)}
