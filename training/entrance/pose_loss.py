"""The pose network's targets and losses, for padded rows of bees [batch, bees, 11]."""

import torch
from torch import Tensor
from torch.nn import functional as F

from training.entrance import pose_net
from training.entrance.pose_net import CHANNELS, TYPICAL_LENGTH
from training.layers import cell_centres


def _bumps(bees: Tensor, centres: Tensor) -> Tensor:
    """[batch, bees, cells]: 1 at the cell nearest each bee's centre, drawn out along its body."""
    offsets = centres - (bees[..., 1:3] + bees[..., 3:5] / 2)[..., None]
    body = (bees[..., 5:7] - bees[..., 7:9]).nan_to_num()
    along = (offsets * F.normalize(body, dim=-1)[..., None]).sum(2).square()
    sigma = (0.075 * bees[..., 3:5].amax(2, keepdim=True)).clamp(min=3.6)
    spread = (offsets.square().sum(2) - 0.55 * along) / (2 * sigma**2)
    return (spread.amin(2, keepdim=True) - spread).exp().nan_to_num()


def _wanted(bees: Tensor, stride: int) -> Tensor:
    """[batch, bees, 11]: the channels after the score, with places in cells from the origin."""
    head, stinger = bees[..., 5:7], bees[..., 7:9]
    length = (head - stinger).norm(dim=-1, keepdim=True)
    cos, sin = ((head - stinger) / length).split(1, -1)
    places = torch.cat([bees[..., 1:3] + bees[..., 3:5] / 2, (head + stinger) / 2], -1) / stride
    sizes = (torch.cat([bees[..., 3:5], length], -1).clamp(min=6) / TYPICAL_LENGTH).log()
    return torch.cat([places, sizes, cos, sin, cos**2 - sin**2, 2 * cos * sin], -1)


def losses(maps: Tensor, bees: Tensor, unknown: Tensor, stride: int) -> dict[str, Tensor]:
    """`unknown` [batch, rows, columns] marks the cells where labels may be missing.

    Further channels of the maps are logits for the bees' columns from `drone` on.
    """
    centres = cell_centres(maps.shape[2], maps.shape[3], stride).to(maps.device)
    maps, bumps, sure = maps.flatten(2), _bumps(bees, centres), (bees[..., :1] > 0)
    target, owner = (bumps * sure).max(1)
    doubtful = unknown.flatten(1) | ((bumps * ~sure).amax(1) > 0.02)
    count = sure.sum().clamp(min=1)
    logits = maps[:, pose_net.SCORE]
    miss = F.binary_cross_entropy_with_logits(logits, target, reduction="none")
    focal = miss * (logits.sigmoid() - target).abs() * (~doubtful | (target > 0.2))

    weight = target * (target > 0.1)
    totals = weight.new_zeros(bees.shape[:2]).scatter_add(1, owner, weight)
    weight = (weight / totals.gather(1, owner).clamp(min=1))[:, None] / count
    wanted = torch.cat([_wanted(bees, stride), bees[..., 9:]], 2)[..., : maps.shape[1] - 1]
    wanted = wanted.mT.gather(2, owner[:, None].expand(-1, wanted.shape[2], -1))
    wanted[:, :4] -= centres.repeat(2, 1) / stride
    weight, wanted = weight * wanted.isfinite(), wanted.nan_to_num()
    gaps = (maps[:, 1:] - wanted).abs() * weight
    kinds = F.binary_cross_entropy_with_logits(maps[:, 1:], wanted, reduction="none") * weight
    # A large bee has more cells, and her middle is known less exactly.
    leeway = (wanted[:, 4:6].amax(1, keepdim=True).exp() / 1.3).clamp(min=1)
    focal = focal / torch.where(target > 0.002, leeway[:, 0] ** 2, 1)
    return ({"kinds": 2 * kinds[:, CHANNELS - 1 :].sum()} if maps.shape[1] > CHANNELS else {}) | {
        "score": 2 * focal.sum() / count,
        "place": 0.5 * (gaps[:, :4] / leeway).sum(),
        "size": 0.7 * gaps[:, 4:6].sum() + 2 * gaps[:, 6].sum(),
        "direction": 1.2 * gaps[:, 7:9].sum() + 0.5 * gaps[:, 9:11].sum(),
    }
