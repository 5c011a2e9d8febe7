"""Our pose model and video pipeline beside YOLO11n-pose and OpenBeePose, in one browser."""

import statistics
from pathlib import Path

import av
import torch

from beelens.entrance import find, framing
from bench import inputs
from bench.entrance.yolo import Yolo
from bench.wings import Times
from export.graph import to_onnx
from parity.browser import Probe, chromium, hosted
from training.entrance.open_pose_task import OpenBeePoseTask
from training.task import Interface

SHAPE = (1, 3, 384, 640)
ROUNDS = 3
# The peer's time per frame does not change along a video, so it does these and no more.
PEER_FRAMES = 60


class _Bare(Yolo):
    """Without the suppression of overlaps, whose time depends on the weights."""

    def forward(self, image: torch.Tensor) -> tuple[torch.Tensor]:
        return (self.proposals(image).amax(0),)


def yolo_graph(folder: Path, shape: tuple[int, int, int, int] = SHAPE) -> Path:
    """A network's speed does not depend on its weights, so they are left untrained."""
    network, path = _Bare("yolo11n-pose", 2), folder / f"yolo-{shape[2]}x{shape[3]}.onnx"
    network.yolo.model[-1].dynamic = False
    path.write_bytes(to_onnx(network, Interface("yolo", shape, ("best",))))
    return path


def frame_count(video: Path) -> int:
    with av.open(video) as file:
        return sum(packet.size > 0 for packet in file.demux(video=0))


def _ours(probe: Probe, video: Path) -> float:
    """Seconds a frame, with finding the scale and the ramp, and tracking."""
    given = {"name": video.name, "paths": [video.name]}
    ran = probe.job("entrance.app.watching.watch", given, [video])
    return ran.seconds / frame_count(video)


def _peer(probe: Probe, video: Path, model: str, size: tuple[int, int]) -> float:
    given = {"path": video.name, "model": model, "size": size, "limit": PEER_FRAMES}
    ran = probe.job("probe.probing.one_pass", given, [video])
    return float(ran.seconds / ran.value)


def run(scratch: Path, data: Path | None) -> Times:
    light = inputs.light_traffic(scratch, data)
    large = inputs.entrance_video(scratch / "1080p.mp4", (1920, 1080), 300, 130)
    ours = framing.pose_view((640, 480), find.VIDEO_LENGTH / 75)[0].size
    paper = scratch / "openbeepose.onnx"
    paper.write_bytes(to_onnx(OpenBeePoseTask.network(), OpenBeePoseTask.interface))
    with hosted() as address, chromium() as browser:
        probe = Probe(browser.new_page(), address)
        probe.use_graph("yolo", yolo_graph(scratch))
        probe.use_graph("small", yolo_graph(scratch, (1, 3, ours[1], ours[0])))
        rounds = [
            (
                statistics.median(probe.time("pose", SHAPE, 20)),
                statistics.median(probe.time("yolo", SHAPE, 5)),
                _ours(probe, light),
                _peer(probe, light, "yolo", (640, 384)),
                _peer(probe, light, "small", ours),
                _ours(probe, large),
                _peer(probe, large, "yolo", (640, 384)),
            )
            for _ in range(ROUNDS)
        ]
        probe.use_graph("paper", paper)
        paper_graph = min(probe.time("paper", SHAPE, 1))
    medians = map(statistics.median, zip(*rounds, strict=True))
    graph, peer_graph, video, peer_video, peer_small, video_1080, peer_1080 = medians
    return {
        "pose-graph": {"ours": graph, "peer": peer_graph},
        "pose-graph-openbeepose": {"ours": graph, "peer": paper_graph},
        "pose-video": {"ours": video, "peer": peer_video},
        # The peer is also given our smaller view of each frame.
        "pose-video-same-view": {"ours": video, "peer": peer_small},
        "pose-video-1080p": {"ours": video_1080, "peer": peer_1080},
    }
