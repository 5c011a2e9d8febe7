"""The peer: EfficientNet-B0 with an FPN, as the card of Apiala's wing model describes it."""

import timm
from torch import Tensor, nn

from beelens.wings.anatomy import LANDMARKS
from training.layers import cell_centres, conv, double
from training.wings.landmark_net import HEIGHT, WIDTH

STRIDE = 4
# The card does not give the FPN's width. This one matches its 15 MB.
CHANNELS = 64


class PeerNet(nn.Module):
    centres: Tensor

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        self.backbone = timm.create_model(
            "efficientnet_b0.ra_in1k",
            pretrained=pretrained,
            in_chans=1,
            features_only=True,
            out_indices=(1, 2, 3, 4),
        )
        self.laterals = nn.ModuleList(nn.Conv2d(n, CHANNELS, 1) for n in (24, 40, 112, 320))
        self.head = nn.Sequential(conv(CHANNELS, CHANNELS), nn.Conv2d(CHANNELS, LANDMARKS, 1))
        cells = cell_centres(HEIGHT // STRIDE, WIDTH // STRIDE, STRIDE)
        self.register_buffer("centres", cells, persistent=False)

    def logits(self, image: Tensor) -> Tensor:
        """[n, 19, cells]"""
        levels = zip(self.laterals, self.backbone((image - 0.45) / 0.225), strict=True)
        *finer, features = (lateral(level) for lateral, level in levels)
        for level in reversed(finer):
            features = level + double(features)
        return self.head(features).float().flatten(2)  # type: ignore[no-any-return]

    def soft_argmax(self, heatmaps: Tensor) -> Tensor:
        return (heatmaps[:, :, None] * self.centres).sum(-1)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        heatmaps = self.logits(image).softmax(-1)
        return self.soft_argmax(heatmaps), heatmaps.amax(-1)
