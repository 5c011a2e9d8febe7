"""The network that finds forewings on a sheet of any size, by their centres."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from training.layers import conv, double, local_contrast, stage

STRIDE = 8
TYPICAL_LENGTH = 70.0
LOWEST_SCORE = 0.1
# Channels of the maps.
SCORE, OFFSET, LOG_LENGTH, DIRECTION, FLAGS = 0, slice(1, 3), 3, slice(4, 6), slice(6, 8)


class FinderNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv(1, 16, 2, kernel=5), stage(16, 24, 1), stage(24, 48, 1))
        self.wide = nn.Sequential(stage(48, 80, 3), conv(80, 48, kernel=1))
        last = nn.Conv2d(48, 8, 1)
        self.head = nn.Sequential(conv(48, 48), last)
        with torch.no_grad():
            last.weight.mul_(0.1)
            last.get_parameter("bias")[SCORE] = -3

    def maps(self, image: Tensor) -> Tensor:
        fine = self.fine(local_contrast(image))
        return self.head(fine + double(self.wide(fine))).float()  # type: ignore[no-any-return]

    def forward(self, image: Tensor) -> tuple[Tensor]:
        """A row per wing: score, x, y, length, cos, sin, and the odds of mirrored and inverted."""
        maps = self.maps(image)
        logits = maps[:, :1]
        scores = logits.sigmoid()
        peaks = (logits == F.max_pool2d(logits, 3, 1, 1)) & (scores > LOWEST_SCORE)
        cells = peaks[0, 0].nonzero()
        rows = maps[0].permute(1, 2, 0)[cells[:, 0], cells[:, 1]]
        columns = [
            rows[:, :1].sigmoid(),
            (cells[:, [1, 0]] + 0.5 + rows[:, OFFSET]) * STRIDE - 0.5,
            rows[:, LOG_LENGTH : LOG_LENGTH + 1].exp() * TYPICAL_LENGTH,
            rows[:, DIRECTION],
            rows[:, FLAGS].sigmoid(),
        ]
        return (torch.cat(columns, 1),)
