"""Other cameras and other light, for a batch [n, 3, h, w] in 0 to 1 on its device."""

import torch
from torch import Tensor
from torch.nn import functional as F

from training.augment import uniform


def _sometimes(images: Tensor, odds: float) -> Tensor:
    return (uniform(images, 0, 1) < odds).to(images.dtype)


def _per_channel(images: Tensor) -> Tensor:
    return torch.randn(len(images), 3, 1, 1, device=images.device)


def _shade(images: Tensor) -> Tensor:
    """The shadow of a roof or of leaves, lit by the blue sky."""
    field = torch.randn(len(images), 1, 4, 4, device=images.device)
    field = F.interpolate(field, images.shape[2:], mode="bilinear", align_corners=True)
    shadow = (field * uniform(images, 0.5, 4).exp()).sigmoid()
    sky = 1 - images.new_tensor([0, 0.05, 0.2]).view(3, 1, 1) * uniform(images, 0, 1)
    return images * (1 - shadow * (sky * uniform(images, 0.2, 0.72) * _sometimes(images, 0.4)))


def _cast(images: Tensor) -> Tensor:
    grey = images.mean(1, keepdim=True)
    colour = images - grey
    hue = (colour.roll(1, 1) - colour.roll(-1, 1)).mul_(uniform(images, -0.12, 0.12))
    strength = uniform(images, -0.7, 0.4).exp() * (1 - _sometimes(images, 0.04))
    images = torch.addcmul(grey, hue.add_(colour), strength)
    wild = _sometimes(images, 0.16)
    exposure = uniform(images, -0.45, 0.4) + wild * uniform(images, -0.6, 0.9)
    gain = (exposure + _per_channel(images) * (0.06 + 0.38 * wild)).exp()
    gamma = (uniform(images, -0.35, 0.35) + _per_channel(images) * 0.25 * wild).exp()
    images = (images * gain).clamp_(1e-4, 1).log_().mul_(gamma).exp_()
    haze = uniform(images, 0, 0.4) * _sometimes(images, 0.25)
    return images.lerp(images.mean((2, 3), keepdim=True), haze)


def _soften(images: Tensor) -> Tensor:
    """The mean of 3x3 pixels. On a CPU this is ten times faster than pooling."""
    padded = F.pad(images, (1, 1, 1, 1), "replicate")
    rows = (padded[:, :, 2:] + padded[:, :, 1:-1]).add_(padded[:, :, :-2])
    return (rows[..., 2:] + rows[..., 1:-1]).add_(rows[..., :-2]).div_(9)


def _focus(images: Tensor) -> Tensor:
    """From soft to over-sharpened."""
    soft = _soften(images)
    softer = _soften(soft)
    images = images.lerp(soft, uniform(images, -1.1, 0.8))
    return images.lerp(softer, _sometimes(images, 0.13) * uniform(images, 0.5, 1))


def vary(images: Tensor) -> Tensor:
    images = _focus(_cast(_shade(images.contiguous())))
    noise = torch.randn_like(images[:, :1]) * (uniform(images, 0, 0.16) ** 2)
    return (images + noise).clamp(0, 1).contiguous(memory_format=torch.channels_last)
