"""The detector. A light network proposes places, and a deeper one takes a close look at each.

Most of a frame holds nothing, so this spends the arithmetic where a mistake could be made.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from training.flowers.looks import looks
from training.layers import conv, double, stage

STRIDE = 8
CROP = 48
# Wind is undone up to this many pixels each way, by comparing a grid of points this far apart.
SWAY, POINTS, SPACING = 10, 11, 3
WIDE = 2 * SWAY + (POINTS - 1) * SPACING + 2
MOST_BEES = 24
LOWEST_PROPOSAL = 0.15
# In log odds. Training shows a bee in every few places, and footage one in hundreds.
RARITY = 1.5
TYPICAL_SIDE = 22.0
# Columns of the close look.
SCORE, OFFSET, LOG_SIZE = 0, slice(1, 3), slice(3, 5)


def _log(pixels: Tensor) -> Tensor:
    """In logarithms a change of light is a constant, and a dark bee shows on dark ground."""
    return (pixels + 0.05).log()


def crops(planes: Tensor, places: Tensor, shape: tuple[int, int], side: int) -> Tensor:
    """[n, 3, side, side] around `places` [n, 3]: picture, x, y. `planes` is [3, all pixels]."""
    (height, width), steps = shape, torch.arange(side, device=places.device) - side // 2
    columns = (places[:, 1:2] + steps).clamp(min=0).clamp(max=width - 1)
    rows = (places[:, 2:3] + steps).clamp(min=0).clamp(max=height - 1) + places[:, :1] * height
    index = (rows[:, :, None] * width + columns[:, None]).flatten()
    return planes.index_select(1, index).reshape(3, -1, side, side).transpose(0, 1)


def sway(frame: Tensor, background: Tensor) -> Tensor:
    """[n, 2]: the shift in x and y at which a background is most like the middle of its frame.

    A plant that the wind has moved vanishes from the difference at that shift, and a bee does not.
    """
    shifts, device = 2 * SWAY + 1, frame.device
    points = torch.arange(POINTS, device=device) * SPACING
    moves = torch.arange(shifts, device=device)
    frame, background = (F.avg_pool2d(x.mean(1, True), 2, 1)[:, 0] for x in (frame, background))
    middle = frame.index_select(1, points + SWAY).index_select(2, points + SWAY)
    each = (moves[:, None] + points).flatten()
    moved = background.index_select(1, each).index_select(2, each)
    moved = moved.reshape(-1, shifts, POINTS, shifts, POINTS).transpose(2, 3).flatten(3)
    gaps = moved - middle.reshape(-1, 1, 1, POINTS**2)
    # Of equally good shifts, as on a plain petal, the shortest is taken.
    length = (moves - SWAY).abs() * 5e-4
    cost = (gaps - gaps.mean(3, True)).abs().mean(3) + length + length[:, None]
    best = cost.flatten(1).argmin(1)
    return torch.stack([best % shifts, best // shifts], 1) - SWAY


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
            stage(12, 24, 1),
            stage(24, 40, 2),
            stage(40, 56, 2),
            stage(56, 56, 0),
            conv(56, 32, kernel=1),
        )
        verdict = nn.Linear(64, 5)
        self.judge = nn.Sequential(
            nn.Flatten(), nn.Linear(32 * (CROP // 16) ** 2, 64), nn.ReLU(), verdict
        )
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

    def verdicts(
        self, planes: Tensor, places: Tensor, shape: tuple[int, int]
    ) -> tuple[Tensor, Tensor]:
        """A row per place, and what it was judged from.

        `planes` is [2, 3, all pixels]: the frames, and their backgrounds.
        """
        frames, backgrounds = planes[0], planes[1]
        frame, background = (_log(crops(x, places, shape, WIDE)) for x in (frames, backgrounds))
        shifted = torch.cat([places[:, :1], places[:, 1:] + sway(frame, background)], 1)
        aligned = _log(crops(backgrounds, shifted, shape, CROP))
        middle = slice((WIDE - CROP) // 2, (WIDE + CROP) // 2)
        frame, background = frame[..., middle, middle], background[..., middle, middle]
        changes = torch.cat([frame - background, frame - aligned], 1)
        seen = [
            frame - frame.mean((1, 2, 3), keepdim=True),
            2 * (changes - changes.mean((2, 3), keepdim=True)),
            2 * frame.exp() - 1.1,
        ]
        features = torch.cat(seen, 1).contiguous(memory_format=torch.channels_last)
        return self.judge(self.close(features)).float(), features

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """From a frame and its background: a row per place, and the frame's mean level.

        A row is score, x, y, width, height and look.
        """
        height, width = image.shape[2:]
        scores, places = peaks(self.proposals(image.reshape(1, 6, height, width)), MOST_BEES)
        # The best is always looked at, since not every runtime convolves an empty batch.
        places = places[(scores > LOWEST_PROPOSAL) | (torch.arange(MOST_BEES) == 0)]
        rows, features = self.verdicts(image.reshape(2, 3, -1), places, (height, width))
        offsets, sizes = rows[:, OFFSET] * STRIDE, rows[:, LOG_SIZE].exp() * TYPICAL_SIDE
        frame, change = _log((features[:, 9:] + 1) / 2), features[:, 6:9] / 2
        columns = [
            (rows[:, :1] - RARITY).sigmoid(),
            places[:, 1:] + offsets,
            sizes,
            looks(frame, change, offsets, sizes.amax(1, True)),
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
