"""Our wing model and pipeline beside EfficientNet-B0 + FPN, in one browser."""

import statistics
from pathlib import Path

from beelens.wings.measure import CANVAS
from bench import inputs
from export.release import write_graph
from parity.browser import Probe, chromium, hosted
from training.wings.landmark_tasks import PeerTask

Times = dict[str, dict[str, float]]
# Each side runs this often, in turn, after one round to warm up. The median counts.
ROUNDS = 5


def run(scratch: Path, data: Path | None) -> Times:
    # A network's speed does not depend on its weights, so the peer's are left untrained.
    write_graph(PeerTask, PeerTask.network(), scratch / "peer")
    paths = inputs.wing_files(scratch / "wings", data)
    with hosted() as address, chromium() as browser:
        ours, peer = (Probe(browser.new_page(), address) for _ in range(2))
        peer.use_graph("landmarks", scratch / "peer" / "landmarks.onnx")

        def graph(probe: Probe) -> float:
            return statistics.median(probe.time("landmarks", (1, 1, *CANVAS[::-1])))

        def batch(probe: Probe, job: str) -> float:
            result = probe.measure(paths, job)
            if [len(reading["wings"]) for reading in result.reports] != [1] * len(paths):
                raise RuntimeError("a file did not give one wing")
            return result.seconds

        rounds = [
            (
                graph(ours),
                graph(peer),
                batch(ours, "probe.wings.without_crops"),
                batch(peer, "probe.wings.letterboxed"),
                batch(ours, "wings.app.measuring.measure"),
            )
            for _ in range(1 + ROUNDS)
        ]
    medians = map(statistics.median, zip(*rounds[1:], strict=True))
    our_graph, peer_graph, our_batch, peer_batch, with_crops = medians
    return {
        "wing-graph": {"ours": our_graph, "peer": peer_graph},
        "wing-batch": {"ours": our_batch, "peer": peer_batch},
        # The app also makes a JPEG of each wing to keep. Here only our side does that work.
        "wing-batch-and-crops": {"ours": with_crops, "peer": peer_batch},
    }
