"""A close look at each bee, turned head up, which checks the find and looks for pollen."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from training.layers import Residual, cell_centres, conv, stage

# The crop, and a bee's length in it.
ROWS, COLUMNS, LENGTH = 36, 28, 30


def upright(images: Tensor, ends: Tensor) -> Tensor:
    """[pictures * bees, 3, ROWS, COLUMNS] for heads and stingers [pictures, bees, 4]."""
    x, y = cell_centres(ROWS, COLUMNS, 1).to(images.device)[..., None]
    across, along = (x - (COLUMNS - 1) / 2) / LENGTH, (y - (ROWS - 1) / 2) / LENGTH
    head, stinger = torch.split(ends[:, :, None], 2, 3)
    down = stinger - head
    right = down[..., [1, 0]] * ends.new_tensor([1, -1])
    places = (head + stinger) / 2 + along * down + across * right
    size = torch._shape_as_tensor(images)[[3, 2]].to(places)
    crops = F.grid_sample(images, (2 * places + 1) / size - 1, "bilinear", "border", False)
    return crops.transpose(1, 2).reshape(-1, 3, ROWS, COLUMNS)


class KindNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(
            conv(3, 16, 2), stage(16, 24, 1), conv(24, 40, 2), Residual(40)
        )
        self.verdict = nn.Linear(80, 2)
        self.usual = nn.BatchNorm1d(80, eps=0.01, momentum=0.01, affine=False)
        # 1 once the check has been trained on the present scores, and until then 0.
        self.checks = nn.Buffer(torch.zeros(()))

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        """Logits [crops, 2]: to add to the score's, and of pollen. And the features behind them."""
        crops = (crops + 0.05).log()
        features = self.features(crops - crops.mean((1, 2, 3), keepdim=True))
        pooled = torch.cat([features.mean((2, 3)), features.amax((2, 3))], 1)
        normal = self.usual(pooled.detach())
        check, pollen = self.verdict(pooled).float().T
        return torch.stack([check * self.checks, pollen], 1), normal
