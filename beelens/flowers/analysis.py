"""A recording's visits, from what was seen in it and what its user said."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from beelens.core.geometry import Floats
from beelens.flowers import visits as tracking
from beelens.flowers.bee_size import measured
from beelens.flowers.cameras import NO_FLOWER, Camera
from beelens.flowers.context import in_context
from beelens.flowers.lookalikes import taught
from beelens.flowers.recordings import Recording
from beelens.flowers.review import COUNTED, Review, Visit
from beelens.flowers.scan import TOO_DARK
from beelens.flowers.sightings import LIKELY, SURE, Flags, Part, Sightings, middle
from beelens.flowers.timeline import Timeline

SEEN_ONCE = "seen once, and the interval is too long to tell a visit from a fly-by"
LOOKALIKE = "looks like something that was rejected"
LIFTED = "faint, but looks like a bee that was confirmed"
FAINT = "never seen clearly"
CUT_SHORT = "the footage stops during it, so it may have been longer"


@dataclass(frozen=True)
class Scan:
    """A recording, and those of its parts that have been looked through."""

    recording: Recording
    parts: Sequence[Part]

    @cached_property
    def sightings(self) -> Sightings:
        return Sightings.join([part.sightings for part in self.parts])

    @cached_property
    def unread(self) -> dict[int, str]:
        return {frame: why for part in self.parts for frame, why in part.unread.items()}

    @property
    def problems(self) -> dict[str, str]:
        """By path. Night is in the tables as unobserved time, but it is no fault of a file."""
        recording = self.recording
        unread = {frame: why for frame, why in self.unread.items() if why != TOO_DARK}
        if not recording.is_video:
            return {recording.path(recording.file(f)): why for f, why in unread.items()}
        lost = (
            f"frames that were not read: {len(unread)}, from frame {min(unread)}" if unread else ""
        )
        problem = ". ".join(filter(None, (recording.problem, lost)))
        return {recording.path(recording.files[0]): problem} if problem else {}

    @cached_property
    def observed(self) -> Flags:
        observed = np.full(self.recording.frames, False)
        for part in self.parts:
            observed[part.first : part.stop] = True
        observed[list(self.unread)] = False
        return observed

    @cached_property
    def bee_size(self) -> float | None:
        likely = self.sightings.length[self.sightings.score >= LIKELY]
        return measured(self.sightings) or (round(middle(likely), 1) if len(likely) else None)

    @cached_property
    def scores(self) -> Floats:
        """Each sighting's, before any review."""
        return in_context(self.sightings, self.recording.frames, self.recording.size, self.length)

    @property
    def length(self) -> float:
        """The unit of distances. With no bee seen, only a visit added by hand needs it."""
        return self.bee_size or max(self.recording.size) / 40


@dataclass(frozen=True)
class Analysis:
    scan: Scan
    camera: Camera
    timeline: Timeline
    review: Review
    # Per sighting: its score after the review's lessons, and whether it counts as a bee.
    scores: Floats
    bees: Flags
    # By arrival, with those that were rejected.
    visits: Sequence[Visit]

    @property
    def recording(self) -> Recording:
        return self.scan.recording

    @property
    def counted(self) -> list[Visit]:
        return [visit for visit in self.visits if visit.status in COUNTED]

    def duration(self, visit: Visit) -> float | None:
        """In seconds. Each frame stands for one interval."""
        if not self.timeline.timed or (self.timeline.too_sparse and visit.frames == 1):
            return None
        elapsed = self.timeline.elapsed
        return round(float(elapsed[visit.last] - elapsed[visit.first]) + self.timeline.interval, 2)

    @property
    def answer(self) -> str:
        count, unsure = len(self.counted), sum(visit.status == "unsure" for visit in self.visits)
        observed, timeline = self.scan.observed, self.timeline
        minutes = float(timeline.covers[observed].sum()) / 60
        span = (
            f"{minutes:.1f} observed minutes"
            if timeline.timed
            else f"{observed.sum()} observed frames"
        )
        return f"{count} visit{'s' * (count != 1)} in {span}" + f", and {unsure} unsure" * bool(
            unsure
        )

    @property
    def notes(self) -> list[str]:
        """What the reader of the numbers has to know."""
        timeline, notes = self.timeline, []
        if not timeline.timed:
            notes.append(
                "It has no capture times, so visits are in frames until you give the interval"
            )
        elif not timeline.start:
            notes.append("Its start is not known, so times count from its first frame")
        if timeline.too_sparse:
            notes.append(
                f"Its frames are {timeline.interval:.0f} s apart, too long to tell a visit from a "
                "fly-by. A bee seen once on a flower is listed as unsure, and short visits "
                "are missed"
            )
        if unread := len(self.scan.unread):
            notes.append(f"Frames that could not be used, and count as unobserved: {unread}")
        width, height = self.recording.size
        for flower in self.camera.flowers:
            if (np.min(flower.outline, 0) >= (width, height)).any():
                notes.append(
                    f"The flower “{flower.name}” lies outside its {width} x {height} pixels"
                )
        if self.recording.problem:
            notes.append(self.recording.problem.capitalize())
        return notes


def visit_of(sightings: Sightings, seen: Sequence[int]) -> Visit:
    own = sightings[list(seen)]
    x, y = (round(middle(values), 1) for values in own.centre.T)
    return Visit(int(own.frame[0]), int(own.frame[-1]), x, y, seen)


def _judged(visit: Visit, scan: Scan, timeline: Timeline, scores: Floats, ends: Flags) -> Visit:
    best, raw = (np.sort(each[list(visit.seen)])[-3:].mean() for each in (scores, scan.scores))
    hidden = visit.frames - len(visit.seen)
    once = timeline.too_sparse and len(visit.seen) == 1
    sunk = best < min(LIKELY, raw)
    lifted = scan.scores[list(visit.seen)].max() < LIKELY
    causes = {
        LIFTED: 0.5 * lifted,
        LOOKALIKE: 0.9 * sunk,
        SEEN_ONCE: 0.5 * once,
        FAINT: 0.2 * (best < SURE and not sunk),
        "seen only twice": 0.2 * (len(visit.seen) == 2),
        f"out of sight in {hidden} of {visit.frames} frames": 0.4 * hidden / visit.frames,
        CUT_SHORT: 0.01 * bool(ends[visit.first] or ends[visit.last + 1]),
    }
    doubt = 1 - best * np.prod([1 - weight for weight in causes.values()])
    reason = "; ".join(cause for cause, weight in causes.items() if weight)
    status = "unsure" if once or sunk or lifted else visit.status
    return replace(visit, status=status, doubt=round(float(doubt), 3), reason=reason)


def analyse(
    scan: Scan, camera: Camera, review: Review | None = None, first: bool = True
) -> Analysis:
    """`first` says whether this is the camera's first recording, which its start belongs to."""
    review, sightings = review or Review(), scan.sightings
    timeline = Timeline.of(scan.recording, camera, first)
    scores = taught(sightings, scan.scores, review, scan.length)
    # A lesson may bring a visit up, but none disappears unseen.
    free = np.maximum(scores, scan.scores) >= LIKELY
    bees = free & ((scores >= LIKELY) | (scores >= scan.scores - 0.01))
    for visit in review.decided:
        free[list(visit.seen)], bees[list(visit.seen)] = False, visit.status != "not a bee"
    # Per boundary between frames: whether observation begins or ends there.
    ends = (
        np.r_[True, timeline.gap_after] | np.r_[~scan.observed, True] | np.r_[True, ~scan.observed]
    )
    found = [
        replace(
            _judged(visit_of(sightings, track.indices), scan, timeline, scores, ends),
            flower=camera.names[track.flower],
        )
        for track in tracking.stays(sightings, free, timeline, camera, scan.length)
    ]
    places = np.array([(visit.x, visit.y) for visit in review.decided]).reshape(-1, 2)
    flowers = camera.flower_at(places, 3 * tracking.MARGIN * scan.length).tolist()
    decided = [
        replace(visit, flower=camera.names[flower])
        for visit, flower in zip(review.decided, flowers, strict=True)
        if flower != NO_FLOWER
    ]
    visits = sorted(found + decided, key=lambda visit: (visit.first, visit.x))
    return Analysis(scan, camera, timeline, review, scores, bees, visits)
