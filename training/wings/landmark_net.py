"""Our landmark network: a glance at the whole wing, then a close look at each junction.

The close look sees only a patch, turned and scaled to the wing frame. That makes it cheap, lets 26
wings teach it, and keeps it from pulling an unusual wing toward the mean shape.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from beelens.wings.anatomy import LANDMARKS, TEMPLATE
from beelens.wings.measure import CANVAS
from training.layers import Residual, cell_centres, conv, double, local_contrast, stage

WIDTH, HEIGHT = CANVAS
GLANCE_STRIDE = 16
PATCH = 32
PATCH_STRIDE = 4
# Lab px per patch pixel: a patch spans 38, twice the distance from landmark 1 to 2.
PATCH_STEP = 1.2
# Landmarks 1 to 13 set the patches' angle and scale, since a cut wing keeps them.
_ANCHORS = 13


def _read_votes(maps: Tensor, centres: Tensor, stride: int) -> tuple[Tensor, Tensor, Tensor]:
    """Per landmark: each cell's logit, the x and y that it votes for, and one more pooled logit."""
    maps = maps.float().reshape(-1, LANDMARKS, 4, centres.shape[1])
    logits = maps[:, :, 0]
    pooled = (maps[:, :, 3] * logits.softmax(-1).detach()).sum(-1)
    return logits, centres + stride * maps[:, :, 1:3], pooled


class Glance(nn.Module):
    """Votes over the canvas, and whether the wing is whole and uncovered around each landmark."""

    centres: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv(1, 16, 2, kernel=5), stage(16, 32, 1))
        self.middle = stage(32, 48, 1)
        self.wide = nn.Sequential(stage(48, 64, 3), conv(64, 48, kernel=1))
        self.merge = nn.Sequential(Residual(48), conv(48, 32, kernel=1))
        self.head = nn.Sequential(conv(32, 32), nn.Conv2d(32, 4 * LANDMARKS, 1))
        cells = cell_centres(HEIGHT // GLANCE_STRIDE, WIDTH // GLANCE_STRIDE, GLANCE_STRIDE)
        self.register_buffer("centres", cells, persistent=False)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        fine = self.fine(local_contrast(F.avg_pool2d(image, 4)))
        middle = self.middle(fine)
        middle = self.merge(middle + double(self.wide(middle)))
        return _read_votes(self.head(fine + double(middle)), self.centres, GLANCE_STRIDE)


class CloseLook(nn.Module):
    """Votes within each patch, and whether they are near the truth."""

    centres: Tensor

    def __init__(self, channels: int = 32) -> None:
        super().__init__()
        self.stem = nn.Sequential(conv(1, 16, 2, kernel=5), conv(16, 16), conv(16, channels, 2))
        self.blocks = nn.ModuleList(Residual(channels) for _ in range(3))
        # The convolutions are shared. These tell them which junction they are looking at.
        self.identity = nn.Parameter(0.3 * torch.randn(3, LANDMARKS, channels))
        self.head = nn.Conv2d(channels, 4, 1)
        cells = cell_centres(PATCH // PATCH_STRIDE, PATCH // PATCH_STRIDE, PATCH_STRIDE)
        self.register_buffer("centres", cells - (PATCH - 1) / 2, persistent=False)

    def forward(self, patches: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        detail = patches - patches.mean((2, 3), keepdim=True)
        features = self.stem(detail / (detail.abs().mean((2, 3), keepdim=True) + 0.006))
        for block, identity in zip(self.blocks, self.identity, strict=True):
            features = block(
                features + identity.repeat(len(patches) // LANDMARKS, 1)[..., None, None]
            )
        return _read_votes(self.head(features), self.centres, PATCH_STRIDE)


def soft_argmax(logits: Tensor, votes: Tensor) -> Tensor:
    return (votes * logits.softmax(-1)[:, :, None]).sum(-1)


class LandmarkNet(nn.Module):
    fit: Tensor
    lattice: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.glance, self.close_look = Glance(), CloseLook()
        x, y = (TEMPLATE[:_ANCHORS] - TEMPLATE[:_ANCHORS].mean(0)).T
        rows = np.zeros((LANDMARKS, 2, 4))
        rows[:_ANCHORS] = np.array([[x, -y, y, x], [y, x, -x, y]]).transpose(2, 0, 1)
        fit = rows.reshape(-1, 4) * PATCH_STEP / (x @ x + y @ y)
        self.register_buffer("fit", torch.tensor(fit, dtype=torch.float32), persistent=False)
        places = F.pad(cell_centres(PATCH, PATCH, 1) - (PATCH - 1) / 2, (0, 0, 0, 1), value=1)
        self.register_buffer("lattice", torch.kron(places, torch.eye(2)), persistent=False)

    def axes(self, points: Tensor) -> Tensor:
        """[n, 2, 2] whose rows are a patch's x and y step on the canvas: a least-squares fit."""
        return (points.flatten(1) @ self.fit).view(-1, 2, 2)

    def patches(self, image: Tensor, centres: Tensor, axes: Tensor) -> Tensor:
        """[n * 19, 1, 32, 32] around `centres` [n, 19, 2], along `axes` [n, 19 or 1, 2, 2]."""
        unit = image.new_tensor([2 / WIDTH, 2 / HEIGHT])
        steps = (axes * unit).expand(-1, LANDMARKS, -1, -1).flatten(2)
        # One matrix product, since onnxruntime is slow to broadcast over a last axis of 2.
        grid = torch.cat([steps, (centres + 0.5) * unit - 1], 2) @ self.lattice
        grid = grid.view(-1, LANDMARKS, PATCH * PATCH, 2)
        patches = F.grid_sample(image, grid, padding_mode="border", align_corners=False)
        return patches.view(-1, 1, PATCH, PATCH)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        logits, votes, soundness = self.glance(image)
        # Sharpened, so that a weaker peak on a neighbouring wing does not drag the point along.
        rough = soft_argmax(4 * logits, votes)
        axes = self.axes(rough)
        logits, votes, sureness = self.close_look(self.patches(image, rough, axes[:, None]))
        return rough + soft_argmax(logits, votes) @ axes, soundness.sigmoid() * sureness.sigmoid()
