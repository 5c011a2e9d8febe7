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


class Glance(nn.Module):
    """Per landmark and cell [n, 19, 3, cells]: a logit, and the x and y that the cell votes for."""

    centres: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv(1, 16, 2, kernel=5), stage(16, 32, 1))
        self.middle = stage(32, 48, 1)
        self.wide = nn.Sequential(stage(48, 64, 3), conv(64, 48, kernel=1))
        self.merge = nn.Sequential(Residual(48), conv(48, 32, kernel=1))
        self.head = nn.Sequential(conv(32, 32), nn.Conv2d(32, 3 * LANDMARKS, 1))
        cells = cell_centres(HEIGHT // GLANCE_STRIDE, WIDTH // GLANCE_STRIDE, GLANCE_STRIDE)
        self.register_buffer("centres", cells, persistent=False)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.fine(local_contrast(F.avg_pool2d(image, 4)))
        middle = self.middle(fine)
        middle = self.merge(middle + double(self.wide(middle)))
        maps = (
            self.head(fine + double(middle))
            .float()
            .reshape(-1, LANDMARKS, 3, self.centres.shape[1])
        )
        return maps[:, :, 0], self.centres + GLANCE_STRIDE * maps[:, :, 1:]


class CloseLook(nn.Module):
    """Per patch: logits and votes as in `Glance`, and the logit of the confidence."""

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
        maps = self.head(features).float().reshape(-1, LANDMARKS, 4, self.centres.shape[1])
        logits = maps[:, :, 0]
        sureness = (maps[:, :, 3] * logits.softmax(-1).detach()).sum(-1)
        return logits, self.centres + PATCH_STRIDE * maps[:, :, 1:3], sureness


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
        lattice = cell_centres(PATCH, PATCH, 1).T - (PATCH - 1) / 2
        self.register_buffer("lattice", lattice.contiguous(), persistent=False)

    def axes(self, points: Tensor) -> Tensor:
        """[n, 2, 2] whose rows are a patch's x and y step on the canvas: a least-squares fit."""
        return (points.flatten(1) @ self.fit).view(-1, 2, 2)

    def patches(self, image: Tensor, centres: Tensor, axes: Tensor) -> Tensor:
        """[n * 19, 1, 32, 32] around `centres` [n, 19, 2], along `axes` [n, 19 or 1, 2, 2]."""
        unit = image.new_tensor([2 / WIDTH, 2 / HEIGHT])
        offsets = self.lattice @ (axes * unit)
        grid = ((centres + 0.5) * unit - 1)[:, :, None] + offsets
        patches = F.grid_sample(image, grid, padding_mode="border", align_corners=False)
        return patches.view(-1, 1, PATCH, PATCH)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        logits, votes = self.glance(image)
        # Sharpened, so that a weaker peak on a neighbouring wing does not drag the point along.
        rough = soft_argmax(4 * logits, votes)
        axes = self.axes(rough)
        logits, votes, sureness = self.close_look(self.patches(image, rough, axes[:, None]))
        return rough + soft_argmax(logits, votes) @ axes, sureness.sigmoid()
