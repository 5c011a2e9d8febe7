"""What the training loop needs to know about a network: its data, loss, metrics and recipe."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor, nn

Batch = dict[str, Tensor]
Report = dict[str, Any]
# A trained network in any runtime: from its input to its outputs by name.
Predict = Callable[[NDArray[np.float32]], dict[str, NDArray[np.float32]]]


@dataclass(frozen=True)
class Recipe:
    steps: int
    batch_size: int
    learning_rate: float
    weight_decay: float
    optimiser: Literal["adamw", "muon"]
    warm_up: int


@dataclass(frozen=True)
class Interface:
    """The graph's one input is always called `image`."""

    # The release's files are `<stem>.onnx` and `<stem>.json`.
    stem: str
    input_shape: tuple[int, int, int, int]
    outputs: tuple[str, ...]
    any_size: bool = False
    # The graph's matrices are stored as bytes, and the release leaves the float weights out.
    int8: bool = False


class Task(ABC):
    interface: ClassVar[Interface]
    # For the release's metadata: `backbone`, and whatever else a runtime needs to know.
    facts: ClassVar[Report]
    default_split: ClassVar[str] = "card"
    # On a processor that has it. Transformers train three times as fast.
    gains_from_bf16: ClassVar[bool] = False

    @abstractmethod
    def __init__(self, data: Path, split: str) -> None:
        """Further parameters are the task's options, and are given as text."""

    @staticmethod
    @abstractmethod
    def network(pretrained: bool = False) -> nn.Module:
        """Its `forward` is the graph that gets exported."""

    @abstractmethod
    def recipe(self) -> Recipe: ...

    @abstractmethod
    def batch(self, rng: Generator, step: int, size: int) -> Batch:
        """Made on the CPU, from `rng` and `step` alone, so that a run can resume."""

    @abstractmethod
    def losses(self, network: Any, batch: Batch) -> dict[str, Tensor]:
        """Augments the batch on its device. The loop minimises the sum."""

    @abstractmethod
    def validate(self, predict: Predict) -> float | None:
        """An error to choose the checkpoint by, or None where the last one is kept."""

    @abstractmethod
    def test(self, predict: Predict) -> Report: ...

    @abstractmethod
    def example(self, predict: Predict) -> Image.Image: ...

    @abstractmethod
    def describe(self) -> Report:
        """Facts about the data, for the release's card."""
