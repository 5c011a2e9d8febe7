"""The command line beside the peer networks in native onnxruntime. Both times include start-up."""

import subprocess
import sys
import time
from pathlib import Path

from bench import inputs
from bench.entrance.speed import yolo_graph
from bench.wings import Times
from export.release import write_graph
from training.wings.landmark_tasks import PeerTask

WINGS = 500


def _seconds(module: str, *arguments: object) -> float:
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)], check=True, capture_output=True
    )
    return time.perf_counter() - began


def run(scratch: Path, data: Path | None) -> Times:
    write_graph(PeerTask, PeerTask.network(), scratch / "peer")
    wings = inputs.wing_files(scratch / "many-wings", data, WINGS)
    video, peer = inputs.light_traffic(scratch, data), "bench.native_peer"

    def wing_times(count: int) -> dict[str, float]:
        return {
            "ours": _seconds("beelens", "wings", *wings[:count], "--out", scratch / f"{count}"),
            "peer": _seconds(peer, scratch / "peer" / "landmarks.onnx", *wings[:count]),
        }

    return {
        "wing-cli": wing_times(WINGS),
        "wing-cli-50": wing_times(inputs.BATCH),
        "wing-cli-1": wing_times(1),
        "pose-cli": {
            "ours": _seconds("beelens", "entrance", video, "--out", scratch / "entrance"),
            "peer": _seconds(peer, yolo_graph(scratch), video),
        },
    }
