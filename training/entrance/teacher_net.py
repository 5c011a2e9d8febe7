"""The teacher: DINOv2-small with a light head, whose cells vote as the pose network's do."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from timm.models.vision_transformer import Block
from torch import Tensor, nn
from torch.nn import functional as F

from beelens.entrance.framing import PATCH, TILE
from training.entrance import pose_net
from training.entrance.pose_net import CHANNELS, SCORE
from training.layers import Residual, conv

SOURCE = "facebook/dinov2-small"
STRIDE, WIDTH, HEADS = PATCH // 2, 384, 6
# The longest side of an input, in patches.
GRID = TILE // PATCH
# Of DINOv2's 12 blocks: frozen, 10 did as well as 12 and better than 8. The first ones stay frozen.
DEPTH, FROZEN = 10, 5
# Logits after the pose network's channels.
KINDS, HORNET, SHADOW = slice(CHANNELS, CHANNELS + 2), CHANNELS + 2, CHANNELS + 3
# Added to the logit, so that F1 peaks at a score of a half on the tuning part of the real hives.
SCORE_SHIFT = 0.2
# Our names for the parts of a block, and the source's.
_NAMES = {"attn.proj": "attention.output.dense", "ls": "layer_scale", "gamma": "lambda1"}


class TeacherNet(nn.Module):
    def __init__(self, depth: int = DEPTH) -> None:
        super().__init__()
        self.patches = nn.Conv2d(3, WIDTH, PATCH, PATCH).requires_grad_(False)
        self.places = nn.Buffer(torch.zeros(1, WIDTH, GRID, GRID))
        self.summary = nn.Buffer(torch.zeros(1, 1, WIDTH))
        self.blocks = nn.Sequential(
            *(Block(WIDTH, HEADS, qkv_bias=True, init_values=1.0) for _ in range(depth))
        )
        for block in self.blocks:
            # On a CPU in bf16, the fused kernel makes a training step take half as long again.
            block.get_submodule("attn").fused_attn = False  # type: ignore[assignment]
        self.blocks[:FROZEN].requires_grad_(False)
        self.taps = (depth // 3, 3 * depth // 4, depth)
        self.coarse = nn.Sequential(
            conv(len(self.taps) * WIDTH, 128, kernel=1),
            Residual(128),
            nn.ConvTranspose2d(128, 64, 2, 2, bias=False),
            nn.BatchNorm2d(64),
        )
        self.fine = nn.Sequential(nn.Conv2d(3, 64, STRIDE, STRIDE, bias=False), nn.BatchNorm2d(64))
        self.merge = nn.Sequential(nn.ReLU(), Residual(64), Residual(64))
        self.last = nn.Conv2d(64, SHADOW + 1, 1)
        with torch.no_grad():
            self.last.weight.mul_(0.1)
            self.fine.get_parameter("1.weight").mul_(0.2)
            self.last.get_parameter("bias")[[SCORE, *range(CHANNELS, SHADOW + 1)]] = -3

    @property
    def pretrained(self) -> list[tuple[nn.Module, float]]:
        """Little is changed, and least near the input, so that it keeps what it knows."""
        late = self.blocks[FROZEN:][::-1]
        return [(block, 0.02 * 0.85**back) for back, block in enumerate(late)]

    @torch.no_grad()
    def load_source(self) -> None:
        source = load_file(hf_hub_download(SOURCE, "model.safetensors"))
        places = source["embeddings.position_embeddings"]
        self.summary.copy_(source["embeddings.cls_token"] + places[:, :1])
        grid = places[:, 1:].mT.reshape(1, WIDTH, 37, 37)
        self.places.copy_(F.interpolate(grid, (GRID, GRID), mode="bicubic"))
        for name, weight in self.patches.named_parameters():
            weight.copy_(source[f"embeddings.patch_embeddings.projection.{name}"])
        for name, weight in self.blocks.named_parameters():
            for ours, theirs in _NAMES.items():
                name = name.replace(ours, theirs)
            parts = ("query", "key", "value") if "qkv" in name else ("",)
            names = (name.replace("attn.qkv", f"attention.attention.{part}") for part in parts)
            weight.copy_(torch.cat([source[f"encoder.layer.{one}"] for one in names]))

    def tokens(self, image: Tensor) -> list[Tensor]:
        """Each block's output, [pictures, 1 + patches, WIDTH]."""
        patches = self.patches(image)
        rows, columns = patches.shape[2:]
        places: Tensor = self.places
        if self.training:
            # A small crop stands for any part of a whole input.
            top, left = (int(torch.randint(GRID + 1 - side, ())) for side in (rows, columns))
            places = places[:, :, top:, left:]
        tokens = (patches + places[:, :, :rows, :columns]).flatten(2).transpose(1, 2)
        outputs = [torch.cat([self.summary.expand(image.shape[0], 1, WIDTH), tokens], 1)]
        for block in self.blocks:
            outputs.append(block(outputs[-1]))
        return outputs

    def maps(self, image: Tensor) -> Tensor:
        image = (image - image.new_tensor([0.485, 0.456, 0.406])[:, None, None]) / 0.226
        outputs = self.tokens(image)
        tapped = torch.cat([F.layer_norm(outputs[tap][:, 1:], (WIDTH,)) for tap in self.taps], 2)
        grid = tapped.reshape(image.shape[0], image.shape[2] // PATCH, -1, len(self.taps) * WIDTH)
        features = self.coarse(grid.permute(0, 3, 1, 2)) + self.fine(image)
        return self.last(self.merge(features)).float()  # type: ignore[no-any-return]

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """A row per bee, and the odds that each is a hornet. What may be a shadow scores less."""
        votes, _ = pose_net.merged_peaks(self.maps(image), STRIDE)
        rows, odds = pose_net.as_rows(votes), votes.sigmoid()
        score = (votes[:, :1] + SCORE_SHIFT).sigmoid() * (1 - odds[:, SHADOW:])
        return torch.cat([score, rows[:, 1:], odds[:, KINDS]], 1), odds[:, HORNET]
