"""OpenBeePose and its baseline OpenPose: part affinity fields, then confidence maps."""

from dataclasses import dataclass

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional as F

STRIDE = 4
LOWEST_SCORE = 0.1
# The most heads, and the most stingers, that one picture gives.
PEAKS = 150
_FIELD_SAMPLES = 10


@dataclass(frozen=True)
class Layout:
    field_stages: int
    confidence_stages: int
    features: int
    channels: int


OPEN_BEE_POSE, OPEN_POSE = Layout(2, 2, 128, 64), Layout(4, 2, 256, 128)


def _conv(inputs: int, outputs: int, kernel: int = 3) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2)
    nn.init.kaiming_normal_(layer.weight)
    return nn.Sequential(layer, nn.ReLU(inplace=True))


class _Block(nn.Module):
    """Three 3x3 convolutions in a row, whose outputs are all passed on."""

    def __init__(self, inputs: int, channels: int) -> None:
        super().__init__()
        self.convs = nn.ModuleList(_conv(n, channels) for n in (inputs, channels, channels))

    def forward(self, features: Tensor) -> Tensor:
        outputs = [features]
        for conv in self.convs:
            outputs.append(conv(outputs[-1]))
        return torch.cat(outputs[1:], 1)


def _stage(inputs: int, channels: int) -> nn.Sequential:
    blocks = [_Block(3 * channels if index else inputs, channels) for index in range(5)]
    last = nn.Conv2d(2 * channels, 2, 1)
    nn.init.normal_(last.weight, std=1e-3)
    return nn.Sequential(*blocks, _conv(3 * channels, 2 * channels, 1), last)


def _peaks(confidence: Tensor) -> tuple[Tensor, Tensor]:
    """Scores [2, PEAKS] and places [2, PEAKS, 2] in cells, each the centroid of 3x3 cells."""
    level, width = confidence.clamp(min=1e-6), confidence.shape[3]
    scores, cells = (level * (level == F.max_pool2d(level, 3, 1, 1)))[0].flatten(1).topk(PEAKS)
    slope = level.new_tensor([-1, 0, 1]).expand(3, 3)
    kernels = torch.stack([slope, slope.T, torch.ones_like(slope)])[:, None]
    sums = F.conv2d(level.transpose(0, 1), kernels, padding=1).flatten(2)
    sums = sums.gather(2, cells[:, None].expand(-1, 3, -1)).transpose(1, 2)
    return scores, torch.stack([cells % width, cells // width], 2) + sums[..., :2] / sums[..., 2:]


class OpenPoseNet(nn.Module):
    def __init__(self, layout: Layout, pretrained: bool = False) -> None:
        super().__init__()
        # VGG-19's first eight convolutions, with two poolings.
        vgg = timm.create_model(
            "vgg19.tv_in1k", pretrained=pretrained, features_only=True, out_indices=[2]
        )
        self.stem, self.features = vgg, _conv(256, layout.features)
        inputs = [layout.features] + [layout.features + 2] * (layout.field_stages - 1)
        self.fields = nn.ModuleList(_stage(n, layout.channels) for n in inputs)
        inputs = [layout.features + 2] + [layout.features + 4] * (layout.confidence_stages - 1)
        self.confidences = nn.ModuleList(_stage(n, layout.channels) for n in inputs)

    def stages(self, image: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        """Each stage's field (x and y, from head to stinger) and confidences (head, stinger)."""
        mean, deviation = image.new_tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[
            ..., None, None
        ]
        features = self.features(self.stem((image - mean) / deviation)[0])
        fields: list[Tensor] = []
        confidences: list[Tensor] = []
        for stage in self.fields:
            fields.append(stage(torch.cat([features, *fields[-1:]], 1)))
        for stage in self.confidences:
            confidences.append(stage(torch.cat([features, fields[-1], *confidences[-1:]], 1)))
        return [field.float() for field in fields], [maps.float() for maps in confidences]

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Heads and stingers [PEAKS, 3] as score, x, y, and the field's mean along each pair."""
        fields, confidences = self.stages(image)
        scores, places = _peaks(confidences[-1])
        line = places[1][None] - places[0][:, None]
        steps = torch.linspace(0, 1, _FIELD_SAMPLES, device=image.device)[:, None]
        rows, columns = fields[-1].shape[2:]
        cells = (places[0][:, None, None] + steps * line[:, :, None]).round().long().clamp(min=0)
        index = cells[..., 1].clamp(max=rows - 1) * columns + cells[..., 0].clamp(max=columns - 1)
        along = (fields[-1][0].flatten(1).T[index] * F.normalize(line, dim=2)[:, :, None]).sum(3)
        # As in OpenPose, a pair needs the field's support on eight tenths of its way.
        affinity = along.mean(2) * ((along > 0.05).float().mean(2) > 0.75)
        points = torch.cat([scores[..., None], (places + 0.5) * STRIDE - 0.5], 2)
        return points[0], points[1], affinity
