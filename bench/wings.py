"""Our wing model and pipeline beside EfficientNet-B0 + FPN, in one browser."""

import statistics
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from beelens.views import letterbox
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

        def batch(probe: Probe) -> float:
            result = probe.measure(
                paths, "measure_files" if probe is ours else "measure_letterboxed"
            )
            if [len(reading["wings"]) for reading in result["readings"]] != [1] * len(paths):
                raise RuntimeError("a file did not give one wing")
            return float(result["seconds"])

        def side_by_side(timed: Callable[[Probe], float]) -> dict[str, float]:
            rounds = [(timed(ours), timed(peer)) for _ in range(1 + ROUNDS)][1:]
            return dict(
                zip(
                    ("ours", "peer"), map(statistics.median, zip(*rounds, strict=True)), strict=True
                )
            )

        return {"wing-graph": side_by_side(graph), "wing-batch": side_by_side(batch)}
