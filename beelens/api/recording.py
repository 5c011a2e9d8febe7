"""A video's tracks, and the traffic that they give."""

import struct
import tempfile
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path

from beelens.api.common import PathLike, run
from beelens.core.errors import InputError
from beelens.entrance.chunk import Chunk
from beelens.entrance.formats import mot, poses_csv, summary_json, traffic_csv, zones_json
from beelens.entrance.native import annotate
from beelens.entrance.report import page
from beelens.entrance.source import Source
from beelens.entrance.tally import Tally, Traffic
from beelens.entrance.zones import Layout
from beelens.native import files
from beelens.native.scenes import LocalSceneHost

_SIZE = struct.Struct("<I")


class Recording:
    """The tracks are kept in a temporary file, so that memory does not grow with them."""

    def __init__(
        self, source: Source, layout: Layout | None, video: Path | None = None, first_frame: int = 1
    ) -> None:
        self.source, self._video, self._first_frame = source, video, first_frame
        # Why the video ended early, or nothing.
        self.problem = ""
        self._tally = Tally(source, layout)
        self._traffic: Traffic | None = None
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115 - it closes with the recording
        weakref.finalize(self, self._spool.close)

    def add(self, chunk: Chunk) -> None:
        data = chunk.to_bytes()
        self._spool.seek(0, 2)
        self._spool.write(_SIZE.pack(len(data)) + data)
        self._tally.add(chunk)
        self._traffic = None

    def chunks(self) -> Iterator[Chunk]:
        """Every bee in every frame, a few seconds at a time."""
        position = 0
        while position < self._spool.seek(0, 2):
            self._spool.seek(position)
            data = self._spool.read(*_SIZE.unpack(self._spool.read(_SIZE.size)))
            position += _SIZE.size + len(data)
            yield Chunk.from_bytes(data)

    @property
    def traffic(self) -> Traffic:
        self._traffic = self._traffic or self._tally.count()
        return self._traffic

    def recount(self, layout: Layout) -> Traffic:
        """Count the same tracks at another entrance, ramp or zones."""
        self._tally, self._traffic = Tally(self.source, layout), None
        for chunk in self.chunks():
            self._tally.add(chunk)
        return self.traffic

    def write(self, out: PathLike) -> None:
        """The tables, `summary.json`, `zones.json`, `tracks.txt` and `report.html`."""
        folder, traffic = Path(out), self.traffic
        with (
            files.whole(folder / "bees.csv") as bees,
            files.whole(folder / "tracks.txt") as boxes,
            bees.open("wb") as poses,
            boxes.open("wb") as tracks,
        ):
            poses.write(poses_csv.HEADER)
            for chunk in self.chunks():
                poses.write(poses_csv.of_chunk(self.source.file, chunk))
                tracks.write(mot.write(chunk, self._first_frame))
        files.write(folder / "events.csv", traffic_csv.events([traffic]))
        files.write(folder / "minutes.csv", traffic_csv.minutes([traffic]))
        files.write(folder / "tracks.csv", traffic_csv.tracks([traffic]))
        if traffic.layout.zones:
            files.write(folder / "crossings.csv", traffic_csv.crossings([traffic]))
        files.write(folder / "zones.json", zones_json.write(traffic.layout))
        files.write(folder / "summary.json", summary_json.write(traffic, self.problem))
        files.write(folder / "report.html", page.recording(traffic, self.problem))

    def annotate(self, path: PathLike, progress: Callable[[float], None] | None = None) -> None:
        """Write the video with its tracks, as an MP4. `progress` is given the share done."""

        def report(seconds: float) -> None:
            if progress:
                progress(seconds / (self.traffic.end or 1))

        async def work(source: Path, target: Path) -> None:
            video = await LocalSceneHost().open_video(str(source))
            await annotate.mp4(video, self.traffic, self.chunks(), target, report)
            await video.close()

        if not self._video:
            raise InputError("there is no video to draw on")
        with files.whole(Path(path)) as target:
            run(work(self._video, target))
