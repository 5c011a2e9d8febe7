"""Grad-CAM: which parts of a picture a pose network's outputs rest on.

python -m training.entrance.grad_cam RUN PICTURE --out FILE
"""

import argparse
from pathlib import Path

import torch
from matplotlib.figure import Figure
from torch import Tensor, nn
from torch.nn import functional as F

from training.entrance import data, pose_net
from training.entrance.open_pose_net import OpenPoseNet
from training.entrance.pose_net import PoseNet
from training.registry import load_network


def _outputs(network: PoseNet | OpenPoseNet, image: Tensor) -> dict[str, Tensor]:
    if isinstance(network, OpenPoseNet):
        fields, confidences = network.stages(image)
        maps = [*fields[-1][0], *confidences[-1][0]]
        return dict(zip(("field x", "field y", "head", "stinger"), maps, strict=True))
    own = network.maps(image)[0]
    score = own[pose_net.SCORE].sigmoid()
    x, y = own[pose_net.DIRECTION] * score.detach()
    return {"bee": score, "direction x": x, "direction y": y}


def grad_cam(network: nn.Module, image: Tensor) -> dict[str, Tensor]:
    """By output, a map [height, width] from 0 to 1, for an image [1, 3, height, width]."""
    if not isinstance(network, PoseNet | OpenPoseNet):
        raise TypeError("Grad-CAM needs a pose network")
    seen: list[Tensor] = []
    with network.features.register_forward_hook(lambda _, __, output: seen.append(output)):
        outputs = _outputs(network, image)
    maps = {}
    for name, output in outputs.items():
        (gradient,) = torch.autograd.grad(output.square().sum(), seen[0], retain_graph=True)
        heat = (gradient.mean((2, 3), keepdim=True) * seen[0]).sum(1, keepdim=True).relu().detach()
        heat = F.interpolate(heat, image.shape[2:], mode="bilinear")[0, 0]
        maps[name] = heat / heat.max().clamp(min=1e-12)
    return maps


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m training.entrance.grad_cam", description=__doc__)
    parser.add_argument("run", type=Path, help="or a release")
    parser.add_argument("picture", type=Path)
    parser.add_argument("--length", type=float, default=48, help="of its bees, in pixels")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args(argv)
    image = torch.tensor(data.read_image(args.picture)).permute(2, 0, 1)[None] / 255
    size = [32 * max(2, round(side * 48 / args.length / 32)) for side in image.shape[2:]]
    image = F.interpolate(image, size, mode="bilinear", antialias=True).clamp(0, 1)
    maps = grad_cam(load_network(args.run), image)
    figure = Figure((5 * len(maps), 5 * size[0] / size[1] + 0.5), layout="constrained")
    for axes, (name, heat) in zip(figure.subplots(1, len(maps)), maps.items(), strict=True):
        axes.imshow(image[0].permute(1, 2, 0))
        axes.imshow(heat, cmap="inferno", alpha=0.6)
        axes.set(title=name, xticks=[], yticks=[])
    figure.savefig(args.out)


if __name__ == "__main__":
    main()
