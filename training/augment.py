"""Augmentation of a batch of grey pictures [n, 1, h, w] in 0 to 1, on the batch's device."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F


def uniform(images: Tensor, low: float, high: float) -> Tensor:
    """One draw per picture, shaped to broadcast over it."""
    return torch.empty(len(images), 1, 1, 1, device=images.device).uniform_(low, high)


def tones(images: Tensor) -> Tensor:
    """Gamma, contrast and brightness."""
    images = images.pow(uniform(images, -0.5, 0.5).exp())
    mean = images.mean((2, 3), keepdim=True)
    contrast = uniform(images, 0.7, 1.3)
    level = mean * (1 - contrast) + uniform(images, -0.1, 0.1)
    return torch.addcmul(level, images, contrast).clamp_(0, 1)


def blur_and_noise(images: Tensor) -> Tensor:
    taps = torch.arange(-4, 5, device=images.device)
    kernel = (-((taps / uniform(images, 0.1, 1.5)) ** 2) / 2).softmax(-1)
    planes = F.pad(images.transpose(0, 1), (4, 4, 4, 4), "replicate")
    for line in (kernel, kernel.transpose(2, 3)):
        planes = F.conv2d(planes, line, groups=len(images))
    noise = torch.randn_like(images) * uniform(images, 0, 0.03)
    return (planes.transpose(0, 1) + noise).clamp(0, 1)


def move(images: Tensor, points: Tensor) -> tuple[Tensor, Tensor]:
    """Turn by 15°, scale by 0.8 to 1.12, shift and mirror. `points` [n, k, 2] are in pixels."""
    count, (height, width) = len(images), images.shape[2:]
    angle = uniform(images, -1, 1).flatten() * math.radians(15)
    turn = torch.stack([angle.cos(), -angle.sin(), angle.sin(), angle.cos()], 1).view(-1, 2, 2)
    mirror = torch.randint(2, (count, 1, 2), device=images.device) * 2 - 1
    linear = turn * mirror * uniform(images, 0.8, 1.12)[:, 0]
    half = images.new_tensor([width / 2, height / 2])
    shift = (torch.rand(count, 1, 2, device=images.device) - 0.5) * 0.2 * half
    back = linear.inverse()
    theta = torch.cat([back * half, -back @ shift.mT], 2) / half[:, None]
    grid = F.affine_grid(theta, list(images.shape), align_corners=False)
    moved = F.grid_sample(images, grid, padding_mode="border", align_corners=False)
    return moved, (points + 0.5 - half) @ linear.mT + shift + half - 0.5
