"""The detector. A light network proposes places, and a deeper one takes a close look at each.

Most of a frame holds nothing, so this spends the arithmetic where a mistake could be made.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from training.layers import conv, double, stage

STRIDE = 8
CROP = 64
MOST_BEES = 32
LOWEST_PROPOSAL = 0.08
TYPICAL_SIDE = 22.0
LOOK_SIZE = 12
# Columns of the close look.
SCORE, OFFSET, LOG_SIZE, LOOK = 0, slice(1, 3), slice(3, 5), slice(5, None)


def _log(pixels: Tensor) -> Tensor:
    """In logarithms a change of light is a constant, and a dark bee shows on dark ground."""
    return (pixels + 0.05).log()


def crops(planes: Tensor, places: Tensor, height: int, width: int) -> Tensor:
    """[n, 6, CROP, CROP] around `places` [n, 3]: picture, x, y. `planes` is [6, all pixels]."""
    steps = torch.arange(CROP, device=places.device) - CROP // 2
    columns = (places[:, 1:2] + steps).clamp(min=0).clamp(max=width - 1)
    rows = (places[:, 2:3] + steps).clamp(min=0).clamp(max=height - 1) + places[:, :1] * height
    index = (rows[:, :, None] * width + columns[:, None]).flatten()
    return planes.index_select(1, index).reshape(6, -1, CROP, CROP).transpose(0, 1)


def peaks(logits: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The best scores of maps [n, 1, rows, columns], and their places as `crops` takes them."""
    rows, columns = logits.shape[2:]
    highest = logits == F.max_pool2d(logits, 3, 1, 1)
    scores, cells = (logits.sigmoid() * highest).flatten().topk(count)
    x, line = cells % columns, cells // columns
    middle = STRIDE // 2
    return scores, torch.stack(
        [line // rows, x * STRIDE + middle, line % rows * STRIDE + middle], 1
    )


class VisitorNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(stage(6, 16, 1), stage(16, 32, 1))
        self.wide = nn.Sequential(stage(32, 40, 1), conv(40, 32, kernel=1))
        proposal = nn.Conv2d(16, 1, 1)
        self.head = nn.Sequential(conv(32, 16), proposal)
        self.close = nn.Sequential(
            stage(9, 24, 1),
            stage(24, 40, 2),
            stage(40, 56, 2),
            stage(56, 56, 0),
            conv(56, 32, kernel=1),
        )
        verdict = nn.Linear(64, 5 + LOOK_SIZE)
        self.judge = nn.Sequential(nn.Flatten(), nn.Linear(32 * 16, 64), nn.ReLU(), verdict)
        with torch.no_grad():
            proposal.weight.mul_(0.1)
            proposal.get_parameter("bias").fill_(-4)
            verdict.weight.mul_(0.1)

    def proposals(self, pairs: Tensor) -> Tensor:
        """Logits at STRIDE, for frames and their backgrounds [n, 6, height, width]."""
        frame, background = _log(F.avg_pool2d(pairs, 2)).chunk(2, 1)
        change = frame - background
        change = change - change.mean((2, 3), keepdim=True)
        fine = self.fine(torch.cat([frame + 1, 2 * change], 1))
        return self.head(fine + double(self.wide(fine))).float()  # type: ignore[no-any-return]

    def verdicts(self, pairs: Tensor) -> Tensor:
        frame, background = _log(pairs).chunk(2, 1)
        change = frame - background
        planes = [
            frame - frame.mean((1, 2, 3), keepdim=True),
            2 * (change - change.mean((2, 3), keepdim=True)),
            2 * pairs[:, :3] - 1,
        ]
        return self.judge(self.close(torch.cat(planes, 1))).float()  # type: ignore[no-any-return]

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """From a frame and its background: a row per place, and the frame's mean level.

        A row is score, x, y, width, height and look.
        """
        height, width = image.shape[2:]
        scores, places = peaks(self.proposals(image.reshape(1, 6, height, width)), MOST_BEES)
        # The best is always looked at, since not every runtime convolves an empty batch.
        places = places[(scores > LOWEST_PROPOSAL) | (torch.arange(MOST_BEES) == 0)]
        rows = self.verdicts(crops(image.reshape(6, -1), places, height, width))
        columns = [
            rows[:, :1].sigmoid(),
            places[:, 1:] + rows[:, OFFSET] * STRIDE,
            rows[:, LOG_SIZE].exp() * TYPICAL_SIDE,
            F.normalize(rows[:, LOOK]),
        ]
        return torch.cat(columns, 1), image[:1].mean((1, 2, 3))


class BackgroundNet(nn.Module):
    """The median of seven pictures, by comparisons alone. It has no weights."""

    # The shortest known network of exchanges that leaves the median in the middle.
    EXCHANGES = "05 03 16 24 01 35 26 23 36 45 14 13 34"

    def forward(self, image: Tensor) -> tuple[Tensor]:
        rows = list(torch.split(image, 1))
        for low, high in (map(int, pair) for pair in self.EXCHANGES.split()):
            rows[low], rows[high] = rows[low].minimum(rows[high]), rows[low].maximum(rows[high])
        return (rows[3],)
