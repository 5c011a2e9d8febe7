"""A few numbers that are close for things that look alike, at any angle. None is learned."""

import torch
from torch import Tensor

# About twice what each number varies between views of one synthesised bee: its
# brightness, red and blue against green, contrast, fineness and length, and the colour around it.
SPREADS = (0.3, 0.08, 0.15, 0.12, 0.06, 0.2, 0.25, 0.4)


def looks(frame: Tensor, change: Tensor, offsets: Tensor, lengths: Tensor) -> Tensor:
    """[n, 8] in those spreads, for crops [n, 3, side, side] in logarithms.

    The thing is what has changed, around `offsets` [n, 2] from the middle, within `lengths` [n, 1].
    """
    side = frame.shape[2]
    steps = torch.arange(side, device=frame.device) - side // 2
    bells = (-((steps - offsets[..., None]) / (0.4 * lengths[..., None])).square()).exp()
    near = bells[:, :1, None, :] * bells[:, 1:, :, None]
    weights = near * (change.square().mean(1, True) + 0.01).clamp(max=0.3) + 1e-9
    weights = weights / weights.sum((2, 3), True)
    level = frame.mean(1, True)
    planes = torch.cat([level, frame[:, :1] - frame[:, 1:2], frame[:, 2:] - frame[:, 1:2]], 1)
    own = (planes * weights).sum((2, 3))
    contrast = ((level - own[:, :1, None, None]).abs() * weights).sum((2, 3))
    corner = level[..., :-1, :-1]
    edges = (level[..., 1:, :-1] - corner).abs() + (level[..., :-1, 1:] - corner).abs()
    fineness = (edges * weights[..., :-1, :-1]).sum((2, 3)) / 2
    numbers = torch.cat([own, contrast, fineness, lengths.log(), planes[:, 1:].mean((2, 3))], 1)
    return numbers / numbers.new_tensor(SPREADS)
