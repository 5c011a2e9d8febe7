"""Optimisers and the learning-rate schedule."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from training.task import Recipe


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps that bring all singular values near 1."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * gram @ gram) @ matrix
    return matrix


class Muon(torch.optim.Optimizer):
    """Muon for convolutions. torch's own takes only matrices, and works in bf16, slow on a CPU."""

    def __init__(self, parameters: list[nn.Parameter], lr: float, weight_decay: float) -> None:
        super().__init__(parameters, {"lr": lr, "weight_decay": weight_decay, "momentum": 0.9})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in (weight for weight in group["params"] if weight.grad is not None):
                velocity = self.state[weight].setdefault("velocity", torch.zeros_like(weight))
                velocity.lerp_(weight.grad, 1 - group["momentum"])
                update = _orthogonalise(weight.grad.lerp(velocity, group["momentum"]).flatten(1))
                # This size matches AdamW's steps, so that one learning rate serves both.
                size = 0.2 * math.sqrt(max(update.shape))
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.add_(update.reshape(weight.shape), alpha=-group["lr"] * size)


def optimisers(network: nn.Module, recipe: Recipe) -> list[torch.optim.Optimizer]:
    """A network's `pretrained` lists modules that learn slower, each with its factor."""
    rate, decay = recipe.learning_rate, recipe.weight_decay
    if recipe.optimiser == "adamw":
        return [torch.optim.AdamW(network.parameters(), rate, weight_decay=decay)]
    slower = [
        {"params": list(module.parameters()), "factor": factor}
        for module, factor in getattr(network, "pretrained", ())
    ]
    taken = {weight for group in slower for weight in group["params"]}
    hidden, rest = [], []
    for weight in (w for w in network.parameters() if w.requires_grad and w not in taken):
        is_hidden = weight.ndim == 4 and weight.shape[1] > 1 and weight.shape[2] > 1
        hidden.append(weight) if is_hidden else rest.append(weight)
    groups = [{"params": rest}, *slower]
    adam = torch.optim.AdamW(groups, rate, (0.9, 0.99), weight_decay=0, fused=bool(slower) or None)
    return [Muon(hidden, rate, decay), adam]


def learning_rate(recipe: Recipe, step: int, time_used: float = 0) -> float:
    """A linear warm-up, then a cosine down to zero at the last step, or as the time runs out."""
    warm_up = min(recipe.warm_up, recipe.steps // 10)
    if step < warm_up:
        return recipe.learning_rate * (step + 1) / warm_up
    done = min(1, max((step - warm_up) / (recipe.steps - warm_up), time_used))
    return recipe.learning_rate * (1 + math.cos(math.pi * done)) / 2
