"""The detector's losses, and the camera's faults, both on the batch's device."""

import torch
from torch import Tensor
from torch.nn import functional as F

from training.augment import uniform
from training.flowers import net
from training.flowers.net import STRIDE, VisitorNet
from training.flowers.samples import BEE, EMPTY, SIDE, SLOTS, UNSURE
from training.layers import cell_centres

# Per sample: the proposals that get a close look, and the bees or litter that get one regardless.
PROPOSED, GIVEN = 4, 1


def camera(pairs: Tensor) -> Tensor:
    """Colour, sharpness and noise for frames and their backgrounds [n, 2, 3, height, width]."""

    def draw(low: float, high: float) -> Tensor:
        return uniform(pairs, low, high)[..., None]

    count, device = len(pairs), pairs.device
    grey = pairs.mean(2, keepdim=True)
    cast = 1 + 0.07 * torch.randn(count, 1, 3, 1, 1, device=device)
    toned = (torch.lerp(grey, pairs, draw(0.55, 1.35)) * cast * draw(-0.25, 0.35).exp()).clamp(0, 1)
    # The tone curve and the focus shift a little between a frame and its background.
    each = torch.randn(2, count, 2, 1, 1, 1, device=device) * draw(0, 1) ** 2
    toned = (toned + 1e-3).log_().mul_((draw(-0.35, 0.3) + 0.15 * each[0]).exp()).exp_()
    rows = toned[..., :-2, :] + toned[..., 1:-1, :] + toned[..., 2:, :]
    soft = (rows[..., :-2] + rows[..., 1:-1] + rows[..., 2:]).div_(9)
    toned[..., 1:-1, 1:-1].lerp_(soft, (draw(-1.3, 0.8) + 0.3 * each[1]).clamp(max=1))
    haze = draw(0, 1) ** 4 * 0.2
    toned.addcmul_(torch.randn_like(toned[0]), draw(0, 1) ** 3 * 0.035)
    return toned.mul_(1 - haze).add_(haze * 0.7).clamp_(0, 1)


def _proposal_loss(logits: Tensor, things: Tensor) -> Tensor:
    centres = cell_centres(SIDE // STRIDE, SIDE // STRIDE, STRIDE).to(logits.device)
    sigma = (0.16 * things[..., 2:4].amax(2, keepdim=True)).clamp(min=4)
    bumps = (-(things[..., :2, None] - centres).square().sum(2) / (2 * sigma**2)).exp()
    bumps = bumps / bumps.amax(2, keepdim=True).clamp(min=0.2)
    kind = things[..., 4:5]
    target = (bumps * (kind == BEE)).amax(1)
    counts = ((bumps * (kind == UNSURE)).amax(1) < 0.05) | (target > 0.3)
    logits = logits.flatten(1)
    miss = F.binary_cross_entropy_with_logits(logits, target, reduction="none")
    # A bee that is not proposed is lost, while a false proposal only costs a look.
    weight = (logits.sigmoid() - target).abs() * (1 + 2 * target) * counts
    return (miss * weight).sum() / len(things) / 2


def losses(network: VisitorNet, pairs: Tensor, things: Tensor) -> dict[str, Tensor]:
    """`pairs` is [n, 6, SIDE, SIDE], and `things` is as in `Sample`."""
    count, device = len(pairs), pairs.device
    logits = network.proposals(pairs)
    slots = things.flatten(0, 1)
    given = ((slots[:, 4] != EMPTY) + torch.rand_like(slots[:, 4])).topk(GIVEN * count)[1]
    near = slots[given, :2] + 3 * torch.randn(len(given), 2, device=device)
    chosen = torch.cat([given[:, None] // SLOTS, near.round().long().clamp(0, SIDE - 1)], 1)
    places = torch.cat([net.peaks(logits.detach(), PROPOSED * count)[1], chosen])
    rows, _ = network.verdicts(pairs.transpose(0, 1).reshape(2, 3, -1), places, (SIDE, SIDE))

    around = things[places[:, 0]]
    offsets, kinds = around[..., :2] - places[:, None, 1:], around[..., 4]
    # In lengths of each thing. Between a hit and a clear miss, either answer will do.
    gaps = offsets.norm(dim=2) / around[..., 2:4].amax(2).clamp(min=18) + 9 * (kinds == EMPTY)
    gap, nearest = (gaps + 0.3 * (kinds != BEE)).min(1)
    thing = around[torch.arange(len(around), device=device), nearest]
    is_bee = thing[:, 4] == BEE
    hit = (is_bee & (gap < 0.4)).float()
    counts = hit.bool() | ~((gaps < 0.65) & ((kinds == BEE) | (kinds == UNSURE))).any(1)
    miss = F.binary_cross_entropy_with_logits(rows[:, net.SCORE], hit, reduction="none")
    offset = (thing[:, :2] - places[:, 1:]) / STRIDE
    size = (thing[:, 2:4].clamp(min=1) / net.TYPICAL_SIDE).log()
    box = 0.5 * (rows[:, net.OFFSET] - offset).abs() + (rows[:, net.LOG_SIZE] - size).abs()
    boxed = is_bee & (gap < 0.65)
    return {
        "proposal": _proposal_loss(logits, things),
        "verdict": 6 * (miss * counts).mean(),
        "box": (box.sum(1) * boxed).sum() / boxed.sum().clamp(min=1),
    }
