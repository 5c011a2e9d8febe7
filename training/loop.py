"""The one training loop. A run lives in a folder, and goes on from there when started again."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from matplotlib.figure import Figure
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import nn
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from beelens.core.errors import InputError
from training.layers import fast_precision
from training.optimiser import learning_rate, optimisers
from training.task import Batch, Predict, Recipe, Task

WEIGHTS = "weights.safetensors"
ARGUMENTS = "args.json"
STATE = "state.pt"
PROGRESS = "progress.json"
CHECKPOINTS = 30
TIMED_CHECKPOINTS = 10


@dataclass(frozen=True)
class Run:
    """All that decides a run's result."""

    network: str
    split: str
    seed: int
    recipe: Recipe
    # The name of the release or run that the weights started from.
    init: str | None = None
    # The task's own settings.
    options: dict[str, str] = field(default_factory=dict)
    # The schedule is shortened to end within this time.
    minutes: float | None = None
    # The runs that it starts or learns from, and theirs: by name, in order, with their settings.
    earlier: dict[str, dict[str, Any]] = field(default_factory=dict)


class _Batches(Dataset[Batch]):
    def __init__(self, task: Task, run: Run) -> None:
        self.task, self.run = task, run

    def __getitem__(self, step: int) -> Batch:
        rng = np.random.default_rng([self.run.seed, step])
        return self.task.batch(rng, step, self.run.recipe.batch_size)


def predictor(network: nn.Module, outputs: tuple[str, ...]) -> Predict:
    device = next(network.parameters()).device

    def predict(image: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
        with torch.no_grad():
            results = network.eval()(torch.from_numpy(image).to(device))
        return {name: value.cpu().numpy() for name, value in zip(outputs, results, strict=True)}

    return predict


def _plot(history: list[dict[str, float]], path: Path) -> None:
    figure = Figure((8, 4.5), layout="constrained")
    axes = figure.subplots()
    window = max(1, len(history) // 100)
    for name in history[0]:
        means = np.convolve([step[name] for step in history], np.ones(window) / window, "valid")
        axes.plot(np.arange(len(means)) + window, means, label=name)
    axes.set(xlabel="step", ylabel="loss", yscale="log")
    axes.legend()
    figure.savefig(path)


def as_run(arguments: dict[str, Any]) -> Run:
    return replace(Run(**arguments), recipe=Recipe(**arguments["recipe"]))


def read_run(folder: Path) -> Run:
    """From a run or a release."""
    return as_run(json.loads((folder / ARGUMENTS).read_bytes()))


def lineage(*folders: Path | str | None) -> dict[str, dict[str, Any]]:
    """`Run.earlier` for a run that needs these runs or releases."""
    earlier: dict[str, dict[str, Any]] = {}
    for folder in map(Path, filter(None, folders)):
        own = asdict(read_run(folder))
        earlier |= own.pop("earlier") | {folder.name: own}
    return earlier


def load_weights(network: nn.Module, folder: Path) -> nn.Module:
    """Statistics that the file lacks, as a pose release of 0.2.0 does, are gathered anew."""
    state = network.state_dict()
    buffers = {name: value for name, value in network.named_buffers() if name in state}
    network.load_state_dict(buffers | load_file(folder / WEIGHTS))
    return network


def _claim(out: Path, run: Run) -> None:
    arguments = json.dumps(asdict(run), indent=2) + "\n"
    if (out / STATE).exists() and read_run(out) != run:
        raise InputError(f"{out} holds a run with other settings. Choose another folder")
    out.mkdir(parents=True, exist_ok=True)
    (out / ARGUMENTS).write_text(arguments)


@contextmanager
def _without_denormals() -> Iterator[None]:
    """They are slow on a CPU. The setting holds for all of the thread's arithmetic."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_without_denormals()
def train(
    task: Task,
    run: Run,
    out: Path,
    *,
    device: str = "cpu",
    workers: int = 0,
    init: Path | None = None,
    pretrained: bool = True,
) -> None:
    _claim(out, run)
    recipe, resuming = run.recipe, (out / STATE).exists()
    torch.manual_seed(run.seed)
    network = task.network(pretrained and not init and not resuming)
    if init:
        load_weights(network, init)
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    steppers = optimisers(network, recipe)
    state: dict[str, Any] = {"history": [], "best": float("inf")}
    if resuming:
        state = torch.load(out / STATE, map_location=device)
        network.load_state_dict(state["network"])
        for stepper, saved in zip(steppers, state["optimisers"], strict=True):
            stepper.load_state_dict(saved)

    on_gpu, budget = device.startswith("cuda"), 60 * (run.minutes or float("inf"))
    torch.backends.cudnn.benchmark = True
    state.setdefault("curve", [])
    began, saved_at = time.monotonic() - state.setdefault("seconds", 0), 0
    steps = range(len(state["history"]), recipe.steps if state["seconds"] < budget else 0)
    batches = DataLoader(
        _Batches(task, run), None, sampler=steps, num_workers=workers, pin_memory=on_gpu
    )
    progress = tqdm(batches, run.network, recipe.steps, initial=steps.start, mininterval=2)
    for step, batch in zip(steps, progress, strict=True):
        torch.manual_seed(run.seed * recipe.steps + step)
        on_device = {name: value.to(device, non_blocking=True) for name, value in batch.items()}
        with fast_precision(device, task.gains_from_bf16):
            losses = task.losses(network.train(), on_device)
        network.zero_grad()
        parts = torch.stack(list(losses.values()))
        parts.sum().backward()  # type: ignore[no-untyped-call]
        state["seconds"] = time.monotonic() - began
        time_used = state["seconds"] / budget
        for stepper in steppers:
            for group in stepper.param_groups:
                group["lr"] = learning_rate(recipe, step, time_used) * group.get("factor", 1)
            stepper.step()
        state["history"].append(dict(zip(losses, parts.tolist(), strict=True)))
        progress.set_postfix(state["history"][-1], refresh=False)
        due = (recipe.steps - 1 - step) % max(1, recipe.steps // CHECKPOINTS) == 0
        if due or int(time_used * TIMED_CHECKPOINTS) > saved_at:
            saved_at = int(time_used * TIMED_CHECKPOINTS)
            state |= {"network": network.state_dict()}
            state |= {"optimisers": [stepper.state_dict() for stepper in steppers]}
            _checkpoint(task, network, state, out)
        if time_used >= 1:
            break


def _checkpoint(task: Task, network: nn.Module, state: dict[str, Any], out: Path) -> None:
    error = task.validate(predictor(network, task.interface.outputs))
    state["curve"].append((len(state["history"]), error))
    done = {"steps": len(state["history"]), "seconds": round(state["seconds"])}
    curve = {str(step): value for step, value in state["curve"] if value is not None}
    (out / PROGRESS).write_text(json.dumps(done | {"validation_error": curve}, indent=2) + "\n")
    partial = out / "partial"
    if error is None or error < state["best"]:
        state["best"] = error
        save_file({name: value.contiguous() for name, value in state["network"].items()}, partial)
        partial.replace(out / WEIGHTS)
    torch.save(state, partial)
    partial.replace(out / STATE)
    _plot(state["history"], out / "loss.png")
