"""Writes a release folder: the graph, its metadata, test figures, example, card and weights."""

import hashlib
import json
import shutil
from datetime import date
from pathlib import Path
from string import Template

from torch import nn

from beelens.native.models import Model
from export.graph import OPSET, to_onnx
from training.loop import ARGUMENTS, PROGRESS, WEIGHTS
from training.registry import TASKS, load_network
from training.task import Report, Task

CARDS = Path(__file__).parent / "cards"


def write_json(path: Path, content: Report) -> None:
    path.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")


def read_arguments(folder: Path) -> Report:
    return dict(json.loads((folder / ARGUMENTS).read_bytes()))


def write_graph(
    task: type[Task], network: nn.Module, out: Path, with_teacher: bool = False
) -> Report:
    """All that a runtime needs of a release. Returns the metadata."""
    graph, interface = to_onnx(network, task.interface), task.interface
    digest = hashlib.sha256(graph).hexdigest()
    height, width = interface.input_shape[2:]
    metadata = {
        "version": f"{date.today()}-{digest[:8]}",
        **task.facts,
        **({"with_teacher": True} if with_teacher else {}),
        "input_size": None if interface.any_size else {"width": width, "height": height},
        "opset": OPSET,
        "sha256": digest,
        "size": len(graph),
    }
    out.mkdir(parents=True, exist_ok=True)
    (out / f"{interface.stem}.onnx").write_bytes(graph)
    write_json(out / f"{interface.stem}.json", metadata)
    return metadata


def release(
    run: Path,
    data: Path,
    out: Path,
    sources: str,
    figures: Report | None = None,
    with_teacher: bool = False,
) -> Report:
    """`figures` stand in for the test of a run that held nothing out. Returns the figures."""
    arguments = read_arguments(run)
    # The teacher's labels are for training alone.
    options = {k: v for k, v in arguments.get("options", {}).items() if k != "teacher"}
    task = TASKS[arguments["network"]](data, arguments["split"], **options)
    metadata = write_graph(type(task), load_network(run), out, with_teacher)
    model = Model(out, task.interface.stem)
    figures = figures or task.test(model)
    write_json(out / "eval-test.json", figures)
    task.example(model).save(out / "example.png", optimize=True)
    for name in (ARGUMENTS,) if task.interface.int8 else (ARGUMENTS, WEIGHTS):
        shutil.copyfile(run / name, out / name)
    if (run / PROGRESS).exists():
        arguments["recipe"]["steps"] = json.loads((run / PROGRESS).read_bytes())["steps"]
    card = Template((CARDS / f"{task.interface.stem}.md").read_text(encoding="utf-8"))
    text = card.substitute(
        metadata | task.describe() | arguments | arguments["recipe"], sources=sources.strip()
    )
    (out / "README.md").write_text(text, encoding="utf-8")
    return figures
