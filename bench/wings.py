"""Our wing model and pipeline beside EfficientNet-B0 + FPN, in one browser."""

import statistics
from pathlib import Path

from PIL import Image

from beelens.core.views import letterbox
from beelens.wings.measure import CANVAS
from bench import inputs
from export.release import write_graph
from parity.browser import Probe, chromium, hosted, release_files
from training.wings.landmark_tasks import PeerTask

Times = dict[str, dict[str, float]]
# Each side runs this often, in turn, after one round to warm up. The median counts.
ROUNDS = 5


def run(scratch: Path, data: Path | None) -> Times:
    # A network's speed does not depend on its weights, so the peer's are left untrained.
    write_graph(PeerTask, PeerTask.network(), scratch / "peer")
    paths = inputs.wing_files(scratch / "wings", data)
    with Image.open(paths[0]) as first:
        view, _ = letterbox(first.size, CANVAS)
    with hosted(release_files(scratch / "peer", "peer")) as address, chromium() as browser:
        ours, peer = (Probe(browser.new_page(), address) for _ in range(2))
        peer.load_model("landmarks", "peer", "landmarks")

        def graph(probe: Probe) -> float:
            results = probe.inspect(paths[0].read_bytes(), [view] * 10, "landmarks")["results"]
            return float(statistics.median(result["seconds"] for result in results))

        def batch(probe: Probe, job: str, with_pictures: bool) -> float:
            result = probe.measure(paths, job, with_pictures)
            if [len(reading["wings"]) for reading in result["readings"]] != [1] * len(paths):
                raise RuntimeError("a file did not give one wing")
            return float(result["seconds"])

        rounds = [
            (
                graph(ours),
                graph(peer),
                batch(ours, "measure_files", with_pictures=False),
                batch(peer, "measure_letterboxed", with_pictures=False),
                batch(ours, "measure_files", with_pictures=True),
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
