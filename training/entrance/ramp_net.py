"""The ramp network: every cell votes for the four corners, and a soft-argmax weighs the votes."""

import torch
from torch import Tensor, nn

from beelens.entrance.find import RAMP_SIDE
from training.layers import Residual, cell_centres, conv, double, stage

STRIDE = 8


class RampNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv(3, 16, 2), stage(16, 24, 1), stage(24, 40, 1))
        self.middle = stage(40, 56, 1)
        self.wide = stage(56, 80, 2)
        self.whole = nn.Sequential(
            conv(80, 12, kernel=1), nn.Flatten(), nn.Linear(12 * 36, 64), nn.ReLU()
        )
        self.verdict, self.hint = nn.Linear(64, 5), nn.Linear(64, 80)
        self.narrow = conv(80, 56, kernel=1)
        self.merge = nn.Sequential(Residual(56), conv(56, 40, kernel=1))
        self.head = nn.Sequential(Residual(40), conv(40, 40), nn.Conv2d(40, 17, 1))

    def parts(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Logits [n, 5]: a ramp is there, and the hive is above, right, below or left of it.
        Corners [n, 4, 2] clockwise from the top left. Logits [n, rows, columns] of the ramp's area.
        """
        fine = self.fine(image - 0.45)
        middle = self.middle(fine)
        wide = self.wide(middle)
        whole = self.whole(wide)
        wide = self.narrow(wide + self.hint(whole)[..., None, None])
        maps = self.head(fine + double(self.merge(middle + double(wide)))).float()
        centres = cell_centres(maps.shape[2], maps.shape[3], STRIDE).to(maps.device).repeat(4, 1)
        offsets, weights = maps[:, 1:].flatten(2).split(8, 1)
        corners = ((centres + offsets * STRIDE) * weights.softmax(2)).sum(2)
        return self.verdict(whole).float(), corners.view(-1, 4, 2), maps[:, 0]

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """The corners [4, 2] as `Ramp` orders them, and the odds [1] that there is a ramp."""
        verdict, corners, _ = self.parts(image)
        first = verdict[0, 1:].argmax()
        inside = corners[0].clamp(-RAMP_SIDE, 2 * RAMP_SIDE)
        return inside[(first + torch.arange(4, device=image.device)) % 4], verdict[:, 0].sigmoid()
