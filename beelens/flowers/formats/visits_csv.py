"""The flower job's tables."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple

import numpy as np

from beelens.core import table
from beelens.core.messages import Message
from beelens.flowers.analysis import Analysis
from beelens.flowers.cameras import NO_FLOWER
from beelens.flowers.hours import by_hour
from beelens.flowers.recall import recall
from beelens.flowers.visits import MARGIN

Rows = Iterator[Sequence[table.Cell]]
BEES = "file frame score x y w h camera recording time flower visit"
VISITS = (
    "camera recording visit flower arrival departure duration_s arrival_s departure_s first_frame "
    "last_frame frames frames_seen file x y status species doubt reason"
)
HOURS = (
    "camera flower hour recording observed_minutes observed_frames visits unsure visits_per_hour"
)
UNOBSERVED = "camera recording file frame from to seconds reason"
RECORDINGS = (
    "camera recording start interval_s frames observed_frames bee_size visits unsure "
    "stretches_checked stretches_missed recall recall_low notes"
)


def _bees(analysis: Analysis) -> Rows:
    sightings, recording, camera = analysis.scan.sightings, analysis.recording, analysis.camera
    visits = {i: n for n, visit in enumerate(analysis.listed, 1) for i in visit.seen}
    chosen, own = np.flatnonzero(analysis.bees).tolist(), sightings[analysis.bees]
    flowers = camera.flower_at(own.centre, MARGIN * analysis.scan.length).tolist()
    low = (own.centre - own.size / 2).clip(0, recording.size)
    boxes = np.hstack([low, (own.centre + own.size / 2).clip(0, recording.size) - low]).round(1)
    for index, frame, box, flower in zip(
        chosen, own.frame.tolist(), boxes.tolist(), flowers, strict=True
    ):
        yield (
            *(recording.file(frame), frame, round(float(analysis.scan.scores[index]), 3), *box),
            *(camera.name, recording.name, analysis.timeline.clock(frame)),
            *("" if flower == NO_FLOWER else camera.names[flower], visits.get(index)),
        )


def _visits(analysis: Analysis) -> Rows:
    timeline, recording = analysis.timeline, analysis.recording
    untimed = "" if timeline.timed else Message("flowers.no_interval")
    for number, visit in enumerate(analysis.listed, 1):
        ends = visit.first, visit.last
        yield (
            *(analysis.camera.name, recording.name, number, visit.flower),
            *(*map(timeline.clock, ends), analysis.duration(visit), *map(timeline.seconds, ends)),
            *(*ends, visit.frames, len(visit.seen), recording.file(visit.first), visit.x, visit.y),
            *(
                visit.status,
                visit.species,
                visit.doubt,
                "; ".join(filter(None, (visit.reason, untimed))),
            ),
        )


def _unobserved(analysis: Analysis) -> Rows:
    timeline, recording, scan = analysis.timeline, analysis.recording, analysis.scan
    names = analysis.camera.name, recording.name

    def span(frame: int, begin: float, end: float) -> tuple[table.Cell, ...]:
        seconds = round(end - begin, 3) if timeline.timed else None
        return timeline.clock(frame, begin), timeline.clock(frame, end), seconds

    for frame, reason in scan.unread.items():
        yield *names, recording.file(frame), frame, *span(frame, 0, timeline.covers[frame]), reason
    for frame in np.flatnonzero(timeline.gap_after[:-1]).tolist():
        step = timeline.elapsed[frame + 1] - timeline.elapsed[frame]
        gap = span(frame, timeline.covers[frame], step)
        yield *names, "", None, *gap, Message("flowers.gap", file=recording.file(frame))
    if (done := scan.parts[-1].stop if scan.parts else 0) < recording.frames:
        rest = timeline.elapsed[-1] + timeline.interval - timeline.elapsed[done]
        stopped = Message("flowers.stopped")
        yield *names, recording.file(done), done, *span(done, 0, rest), stopped


def _recording(analysis: Analysis) -> Rows:
    timeline, scan, estimate = analysis.timeline, analysis.scan, recall(analysis)
    yield (
        *(analysis.camera.name, scan.recording.name, timeline.clock(0)),
        round(timeline.interval, 3) if timeline.timed else None,
        *(scan.recording.frames, int(scan.observed.sum()), scan.bee_size, len(analysis.counted)),
        *(len(analysis.listed) - len(analysis.counted), estimate.checked, estimate.missed),
        *(share and round(share, 3) for share in (estimate.estimate, estimate.low)),
        ". ".join(analysis.notes),
    )


TABLES = {
    "visits.csv": (VISITS, _visits),
    "bees.csv": (BEES, _bees),
    "unobserved.csv": (UNOBSERVED, _unobserved),
    "recordings.csv": (RECORDINGS, _recording),
}
NAMES = ("hours.csv", *TABLES)


def write(name: str, analyses: Sequence[Analysis]) -> bytes:
    if name == "hours.csv":
        return table.write(
            HOURS.split(), ((*astuple(hour), hour.rate) for hour in by_hour(analyses))
        )
    header, rows = TABLES[name]
    return table.write(header.split(), (row for analysis in analyses for row in rows(analysis)))
