"""The pose network: each cell of 8 px votes for a bee, and the graph merges the votes."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from training.entrance.kind_net import KindNet, upright
from training.layers import Residual, conv, double, stage

STRIDE = 8
TYPICAL_LENGTH = 44.0
LOWEST_SCORE = 0.1
# Channels of the maps. Places are in cells from the cell's centre, and sizes are logarithms.
SCORE, CENTRE, MIDDLE, SIZE, LENGTH = 0, slice(1, 3), slice(3, 5), slice(5, 7), slice(7, 8)
# The body's axis is learned at twice its angle, apart from which end is the head, so that doubt
# about the head does not bend the axis.
DIRECTION, AXIS, CHANNELS = slice(8, 10), slice(10, 12), 12
# Cells this far apart, whose votes are closer than this share of a bee, see the same bee.
WINDOW, SAME_BEE = 2, 0.25
# In log odds. Training shows pollen far more often than a hive does.
RARITY = 1.5


class Stem(nn.Module):
    """Patches of 4 px, divided by the light around them, so that shade changes little."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.weight = nn.Conv2d(3, channels - 1, 4).weight
        self.norm = nn.BatchNorm2d(channels)

    def forward(self, image: Tensor) -> Tensor:
        weight = torch.cat([self.weight.new_full((1, 3, 4, 4), 1 / 48), self.weight])
        patches = F.conv2d(image, weight, stride=4)
        light = F.avg_pool2d(patches[:, :1], 5, 1, 2, count_include_pad=False)
        return self.norm(patches * (1 / (light + 0.06)))  # type: ignore[no-any-return]


class PoseNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        fine, middle, wide = 32, 64, 96
        self.fine = nn.Sequential(Stem(16), nn.ReLU(), stage(16, fine, 1))
        self.middle = stage(fine, middle, 2)
        self.wide = nn.Sequential(stage(middle, wide, 2), conv(wide, middle, kernel=1))
        self.merge = Residual(middle)
        self.up = nn.Sequential(
            nn.ConvTranspose2d(middle, fine, 2, 2, bias=False), nn.BatchNorm2d(fine)
        )
        self.features = conv(fine, 48, kernel=1)
        self.last = nn.Conv2d(48, CHANNELS, 1)
        self.kinds = KindNet()
        # Features are given against those of the bees in training, so that a calibration which has
        # seen only false finds leaves the usual bee's score alone.
        self.of_bees = nn.BatchNorm1d(48 + middle + wide, momentum=0.01, affine=False)
        with torch.no_grad():
            self.last.weight.mul_(0.1)
            self.last.get_parameter("bias")[SCORE] = -3

    def _layers(self, image: Tensor) -> tuple[Tensor, list[Tensor]]:
        """The maps, and the features that they come from, at cells of 8, 16 and 32 px."""
        fine = self.fine(image)
        middle = self.middle(fine)
        wide = self.wide[0](middle)
        middle = self.merge(middle + double(self.wide[1](wide)))
        fine = self.features(fine + self.up(middle))
        return self.last(fine).float(), [fine, middle, wide]

    def maps(self, image: Tensor) -> Tensor:
        maps, layers = self._layers(image)
        if self.training:
            self.kinds.checks.zero_()
            if len(cells := (maps[:, SCORE] > -0.5).nonzero()) > 1:
                self.of_bees(_gathered(layers, cells[:, 0], cells[:, 1:]).detach().float())
        return maps

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """A row per bee, as `Bees.from_rows` takes it, and the features that calibration weighs."""
        maps, layers = self._layers(image)
        votes, cells = merged_peaks(maps, STRIDE)
        rows = as_rows(votes)
        # One more, since not every runtime convolves an empty batch.
        ends = torch.cat([rows[:, 5:], rows.new_zeros(1, 4)])
        logits, close = (part[:-1] for part in self.kinds(upright(image, ends[None])))
        score, pollen = (votes[:, :1] + logits[:, :1]).sigmoid(), (logits[:, 1:] - RARITY).sigmoid()
        mean, variance = (self.of_bees.get_buffer(f"running_{name}") for name in ("mean", "var"))
        features = (_gathered(layers, 0, cells) - mean) / (variance + 0.1 * variance.mean()).sqrt()
        return torch.cat([score, rows[:, 1:], 0 * pollen, pollen], 1), torch.cat(
            [features, close], 1
        )


def _gathered(layers: list[Tensor], pictures: Tensor | int, cells: Tensor) -> Tensor:
    """[cells, features] for cells [n, 2] of the finest layer."""
    rows, columns = cells.T
    parts = (
        layer.flatten(2).transpose(1, 2)[pictures, rows // 2**i * layer.shape[3] + columns // 2**i]
        for i, layer in enumerate(layers)
    )
    return torch.cat(list(parts), 1)


def merged_peaks(maps: Tensor, stride: int) -> tuple[Tensor, Tensor]:
    """The soft-argmax of the votes around each peak, with places in pixels, and its cell."""
    padded = F.pad(maps, (WINDOW,) * 4, value=-30.0)[0].permute(1, 2, 0)
    cells = (maps[0, SCORE].sigmoid() > LOWEST_SCORE).nonzero()
    steps = torch.arange(2 * WINDOW + 1, device=maps.device)
    around = cells[:, None] + torch.cartesian_prod(steps, steps)
    votes = padded.flatten(0, 1)[around[..., 0] * padded.shape[1] + around[..., 1]]
    places = (around[..., [1, 0, 1, 0]] + (0.5 - WINDOW) + votes[..., 1:5]) * stride - 0.5
    own = len(steps) ** 2 // 2
    reach = votes[:, own, LENGTH].exp() * (TYPICAL_LENGTH * SAME_BEE)
    gaps = (places[..., :2] - places[:, own, None, :2]).square().sum(2) / reach.square()
    # The small rise through the window settles ties.
    logits = votes[..., SCORE] + torch.arange(len(steps) ** 2, device=maps.device) * 1e-4
    beaten = (logits > logits[:, own, None]) & (gaps < 1)
    weights = (F.logsigmoid(logits) * 2 - gaps * 3).softmax(1)[..., None]
    merged = (torch.cat([places, votes[..., 5:]], 2) * weights).sum(1)
    peaks = beaten.float().sum(1) == 0
    return torch.cat([votes[:, own, :1], merged], 1)[peaks], cells[peaks]


def as_rows(votes: Tensor) -> Tensor:
    size = votes[:, SIZE].exp() * TYPICAL_LENGTH
    toward, axis = votes[:, DIRECTION], F.normalize(votes[:, AXIS], dim=1)
    # A vector plus its mirror image in the axis lies along the axis.
    mirrored = toward * axis[:, :1] * toward.new_tensor([1, -1]) + toward[:, [1, 0]] * axis[:, 1:]
    half = F.normalize(toward + mirrored, dim=1) * votes[:, LENGTH].exp() * (TYPICAL_LENGTH / 2)
    ends = [votes[:, MIDDLE] + half, votes[:, MIDDLE] - half]
    corner = votes[:, CENTRE] - size / 2
    return torch.cat([votes[:, :1].sigmoid(), corner, size, *ends], 1)
