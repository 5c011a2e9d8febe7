"""Release folders, and the graphs in them."""

import hashlib
import json
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.core.ports import Release


def installed(in_wheel: str, in_checkout: str) -> Path:
    """A folder that a wheel holds inside the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    return package / in_wheel if (package / in_wheel).is_dir() else package.parent / in_checkout


SHIPPED = installed("models", "models")
RELEASES = {"landmarks": SHIPPED / "wing-landmarks", "finder": SHIPPED / "wing-finder"}

onnxruntime.disable_telemetry_events()


def shipped_releases() -> dict[str, Path]:
    """Every shipped model's folder, by the stem of its graph."""
    return {graph.stem: graph.parent for graph in sorted(SHIPPED.glob("*/*.onnx"))}


class Model:
    """`<stem>.onnx`, checked against the hash in `<stem>.json`."""

    def __init__(self, release: Path, stem: str) -> None:
        path = release / f"{stem}.onnx"
        try:
            graph = path.read_bytes()
            metadata = json.loads(path.with_suffix(".json").read_bytes())
            expected, self.release = metadata["sha256"], Release.of(metadata)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(
                Message("core.no-release", folder=str(release), files=f"{stem}.onnx, {stem}.json")
            ) from error
        if hashlib.sha256(graph).hexdigest() != expected:
            raise InputError(Message("core.wrong-hash", path=str(path), stem=stem))
        options = onnxruntime.SessionOptions()
        # Views run side by side, which beats splitting one small graph across cores.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._outputs = [output.name for output in self._session.get_outputs()]

    def __call__(self, image: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
        return dict(zip(self._outputs, self._session.run(None, {"image": image}), strict=True))


def as_input(view: NDArray[np.uint8]) -> NDArray[np.float32]:
    return np.divide(view[None, None], 255, dtype=np.float32)
