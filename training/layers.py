"""Building blocks that run fast in WebAssembly: plain convolutions, pooling and resizing."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.conv = conv(channels, channels)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.conv(features)  # type: ignore[no-any-return]


def stage(inputs: int, outputs: int, depth: int) -> nn.Sequential:
    """Halve the resolution, then `depth` residual convolutions."""
    return nn.Sequential(conv(inputs, outputs, 2), *(Residual(outputs) for _ in range(depth)))


def double(features: Tensor) -> Tensor:
    return F.interpolate(features, scale_factor=2.0, mode="nearest")


def local_contrast(image: Tensor) -> Tensor:
    """Brightness against its surroundings, in units of their contrast. Sides divide by 8."""

    def surroundings(values: Tensor) -> Tensor:
        blocks = F.avg_pool2d(F.avg_pool2d(values, 8), 3, 1, 1, count_include_pad=False)
        return F.interpolate(blocks, scale_factor=8.0, mode="bilinear")

    level = surroundings(image)
    detail = image - level
    # The floor keeps the grain of blank paper from being stretched into a pattern.
    return detail / (surroundings(detail.abs()) + 0.015 * level + 0.004)


def cell_centres(rows: int, columns: int, stride: float) -> Tensor:
    """[2, rows * columns]: x and y of a map's cells, with pixel centres at whole numbers."""
    y, x = torch.meshgrid(torch.arange(rows), torch.arange(columns), indexing="ij")
    return (torch.stack([x, y]).flatten(1) + 0.5) * stride - 0.5


def gaussian_targets(points: Tensor, centres: Tensor, sigma: float) -> Tensor:
    """[..., cells] that sums to 1 around each of `points` [..., 2]."""
    return (-(points[..., None] - centres).square().sum(-2) / (2 * sigma**2)).softmax(-1)


def fast_precision(device: str, on_cpu: bool = True) -> torch.autocast:
    """bf16 on a GPU, and with `on_cpu` on a processor that has it."""
    kind = torch.device(device).type
    able = kind == "cuda" or (on_cpu and kind == "cpu" and torch.cpu._is_avx512_bf16_supported())
    return torch.autocast("cuda" if kind == "cuda" else "cpu", torch.bfloat16, enabled=able)
