"""YOLOv8-pose and YOLO11-pose, for bees and ramps, on the samples that our networks see.

    python -m bench.entrance.yolo training yolo11n-pose --data FOLDER --out RUN
    python -m bench.entrance.yolo export RUN --data FOLDER --out RELEASE

ultralytics is AGPL, so nothing outside `bench` imports this.
"""

import os
import sys
import threading
from dataclasses import replace
from itertools import product
from typing import Any, ClassVar
from unittest import mock

import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional as F
from torchvision.ops import nms

from beelens.entrance.ramp import FLIP_ORDER
from export.__main__ import main as export
from training.__main__ import main as train
from training.entrance import colours
from training.entrance.pose_net import LOWEST_SCORE
from training.entrance.pose_task import PoseTask
from training.entrance.ramp_task import RampTask
from training.registry import TASKS
from training.task import Batch, Predict, Recipe, Report

# Without these, ultralytics looks for the network, installs packages, and replaces Pillow's reader.
os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false")
with mock.patch.object(Image, "open", Image.open):
    from ultralytics.cfg import get_cfg
    from ultralytics.nn.tasks import PoseModel

# Half of ultralytics' default for two points, which is too loose to place them well.
LOSS_SIGMA = 0.25
OVERLAP = 0.7
# A model keeps the anchors of the last size that it saw, so it takes one picture at a time.
_ANCHORS = threading.Lock()


class Yolo(nn.Module):
    def __init__(self, name: str, points: int) -> None:
        super().__init__()
        yolo: Any = PoseModel(f"{name}.yaml", 3, 1, (points, 3), False)  # type: ignore[no-untyped-call]
        yolo.args, yolo.kpt_oks_sigmas = get_cfg(), [LOSS_SIGMA] * points
        yolo.model[-1].dynamic = True
        self.yolo = yolo

    def proposals(self, image: Tensor) -> Tensor:
        """[anchors, 5 + 3 points]: centre, size, score and points, from the picture's corner."""
        with _ANCHORS:
            return self.yolo(image)[0][0].T  # type: ignore[no-any-return]

    def losses(
        self, images: Tensor, boxes: Tensor, points: Tensor, used: Tensor
    ) -> dict[str, Tensor]:
        """Boxes [batch, n, 4] and points [batch, n, k, 2] in pixels, of which `used` count."""
        side, boxes, points = images.shape[2], boxes[used], points[used]
        seen = points.isfinite().all(2, keepdim=True)
        labels = {
            "img": images,
            "batch_idx": used.nonzero()[:, 0].float(),
            "cls": boxes.new_zeros(len(boxes), 1),
            "bboxes": torch.cat([boxes[:, :2] + 0.5 + boxes[:, 2:] / 2, boxes[:, 2:]], 1) / side,
            "keypoints": torch.cat([(points.nan_to_num() + 0.5) / side, seen], 2),
        }
        # It decodes points in the network's own precision, and bf16 would round them to pixels.
        with torch.autocast("cuda", enabled=False):
            totals, names = self.yolo.loss(labels)
        return dict(zip(names, totals / len(images), strict=True))


class BeeYolo(Yolo):
    def forward(self, image: Tensor) -> tuple[Tensor]:
        rows = self.proposals(image)
        rows = rows[rows[:, 4] > LOWEST_SCORE]
        low = rows[:, :2] - rows[:, 2:4] / 2 - 0.5
        kept = nms(torch.cat([low, low + rows[:, 2:4]], 1), rows[:, 4], OVERLAP)
        columns = [rows[:, 4:5], low, rows[:, 2:4], rows[:, [5, 6, 8, 9]] - 0.5, rows[:, :2] * 0]
        return (torch.cat(columns, 1)[kept],)


class RampYolo(Yolo):
    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        rows = self.proposals(image)
        best = rows[rows[:, 4].argmax()]
        return best[5:].view(len(FLIP_ORDER), 3)[:, :2] - 0.5, best[4:5]


class _Bees(PoseTask):
    interface = replace(PoseTask.interface, outputs=("bees",))

    def recipe(self) -> Recipe:
        return Recipe(8000, 256, 3e-3, 0.03, "muon", warm_up=100)

    def losses(self, network: Any, batch: Batch) -> dict[str, Tensor]:
        images, bees, unknown = self.doubled(batch)
        # YOLO's loss cannot pass over a place, so bees without a label are painted out.
        painted = F.interpolate(unknown[:, None].float(), images.shape[2:])
        images = images.lerp(images.mean((2, 3), keepdim=True), painted)
        ends = torch.unflatten(bees[..., 5:9], 2, (2, 2))
        return dict(network.losses(images, bees[..., 1:5], ends, bees[..., 0] > 0))

    def validate(self, predict: Predict) -> float:
        return super().validate(predict) or 1 - self.invented_figures(predict)["map50-95"]


class _Ramps(RampTask):
    def losses(self, network: Any, batch: Batch) -> dict[str, Tensor]:
        images, first = colours.vary(batch["image"].permute(0, 3, 1, 2) / 255), batch["first"]
        order = (first[:, None] + torch.arange(4, device=first.device)) % 4
        corners = batch["corners"].gather(1, order[..., None].expand(-1, -1, 2))[:, None]
        low, high = (e.clamp(0, images.shape[2]) for e in (corners.amin(2), corners.amax(2)))
        return dict(
            network.losses(images, torch.cat([low, high - low], 2), corners, low[..., 0].isfinite())
        )


def _register(name: str) -> None:
    class Bees(_Bees):
        facts: ClassVar[Report] = {"backbone": name}

        @staticmethod
        def network(pretrained: bool = False) -> nn.Module:
            return BeeYolo(name, 2)

    class Ramps(_Ramps):
        facts: ClassVar[Report] = {"backbone": name}

        @staticmethod
        def network(pretrained: bool = False) -> nn.Module:
            return RampYolo(name, 4)

    TASKS[name], TASKS[f"{name}-ramp"] = Bees, Ramps


for _family, _size in product(("yolov8", "yolo11"), "nsmlx"):
    _register(f"{_family}{_size}-pose")

if __name__ == "__main__":
    commands = {"training": train, "export": export}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](sys.argv[2:])
