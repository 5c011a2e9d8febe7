"""A recording's visits, from what was seen in it and what its user said."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from beelens.core.geometry import Floats
from beelens.core.messages import Message
from beelens.flowers import visits as tracking
from beelens.flowers.bee_size import measured
from beelens.flowers.cameras import NO_FLOWER, Camera
from beelens.flowers.context import in_context
from beelens.flowers.lookalikes import taught
from beelens.flowers.recordings import Recording
from beelens.flowers.review import COUNTED, Review, Visit
from beelens.flowers.scan import TOO_DARK
from beelens.flowers.sightings import LIKELY, SURE, Flags, Part, Sightings
from beelens.flowers.timeline import Timeline

SEEN_ONCE = Message("flowers.seen_once")
LOOKALIKE = Message("flowers.lookalike")
LIFTED = Message("flowers.lifted")
CUT_SHORT = Message("flowers.cut_short")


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
        problem = recording.problem
        if unread:
            lost = Message("flowers.lost", count=len(unread), first=min(unread))
            problem = Message("flowers.both", one=problem, other=lost) if problem else lost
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
        usual = round(float(np.median(likely)), 1) if len(likely) else None
        return measured(self.sightings) or usual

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
    # Per sighting: whether it counts as a bee.
    bees: Flags
    # By arrival, with those that were rejected, and those that are only suggested for review.
    visits: Sequence[Visit]

    @property
    def recording(self) -> Recording:
        return self.scan.recording

    @property
    def counted(self) -> list[Visit]:
        return [visit for visit in self.visits if visit.status in COUNTED]

    @property
    def listed(self) -> list[Visit]:
        """Those in the tables."""
        shown = (*COUNTED, "unsure")
        return [v for v in self.visits if v.status in shown and LIFTED not in v.reason]

    def duration(self, visit: Visit) -> float | None:
        """In seconds. Each frame stands for one interval."""
        if not self.timeline.timed or (self.timeline.too_sparse and visit.frames == 1):
            return None
        elapsed = self.timeline.elapsed
        return round(float(elapsed[visit.last] - elapsed[visit.first]) + self.timeline.interval, 2)

    @property
    def answer(self) -> str:
        count, observed, timeline = len(self.counted), self.scan.observed, self.timeline
        minutes = f"{timeline.covers[observed].sum() / 60:.1f}"
        answer = (
            Message("flowers.answer", count=count, minutes=minutes)
            if timeline.timed
            else Message("flowers.answer_in_frames", count=count, frames=int(observed.sum()))
        )
        unsure = len(self.listed) - count
        return Message("flowers.and_unsure", answer=answer, unsure=unsure) if unsure else answer

    @property
    def notes(self) -> list[str]:
        """What the reader of the numbers has to know."""
        timeline, recording = self.timeline, self.recording
        notes: list[str] = []
        if not timeline.timed:
            notes.append(Message("flowers.untimed"))
        elif not timeline.start:
            notes.append(Message("flowers.no_start"))
        if timeline.too_sparse:
            notes.append(Message("flowers.sparse", seconds=f"{timeline.interval:.0f}"))
        if timeline.bursts:
            notes.append(Message("flowers.bursts"))
        if recording.jumps:
            notes.append(Message("flowers.clock_jumped", file=recording.file(recording.jumps[0])))
        if unread := len(self.scan.unread):
            notes.append(Message("flowers.unused", count=unread))
        width, height = recording.size
        notes += [
            Message("flowers.outside", name=flower.name, width=width, height=height)
            for flower in self.camera.flowers
            if (np.min(flower.outline, 0) >= (width, height)).any()
        ]
        if recording.problem:
            notes.append(Message("flowers.video_problem", problem=recording.problem))
        return notes


def visit_of(sightings: Sightings, seen: Sequence[int]) -> Visit:
    own = sightings[list(seen)]
    x, y = (round(value, 1) for value in np.median(own.centre, 0).tolist())
    return Visit(int(own.frame[0]), int(own.frame[-1]), x, y, seen)


def _flags(count: int, visits: Iterable[Visit]) -> Flags:
    """Per sighting: whether one of these visits has it."""
    flags = np.full(count, False)
    flags[[index for visit in visits for index in visit.seen]] = True
    return flags


@dataclass(frozen=True)
class _Finder:
    scan: Scan
    camera: Camera
    timeline: Timeline
    # Per sighting: its score after the review's lessons.
    taught: Floats

    @cached_property
    def _ends(self) -> Flags:
        """Per boundary between frames: whether observation begins or ends there."""
        unseen = ~self.scan.observed
        return np.asarray(
            np.r_[True, self.timeline.gap_after] | np.r_[unseen, True] | np.r_[True, unseen]
        )

    def _cut_short(self, visit: Visit) -> bool:
        return bool(self._ends[visit.first] or self._ends[visit.last + 1])

    def _judged(self, track: tracking.Track, suggested: bool) -> Visit:
        visit, timeline = visit_of(self.scan.sightings, track.indices), self.timeline
        raw, learned = (
            np.sort(s[track.indices])[-3:].mean() for s in (self.scan.scores, self.taught)
        )
        hidden, sunk = visit.frames - len(visit.seen), learned < min(LIKELY, raw)
        once = timeline.too_sparse and len(visit.seen) == 1
        brief = timeline.bursts and not track.landed(timeline.timed)
        best = learned if sunk or suggested else raw
        causes = {
            LIFTED: 0.5 * suggested,
            LOOKALIKE: 0.9 * sunk,
            SEEN_ONCE: 0.5 * once,
            Message("flowers.one_burst"): 0.5 * brief,
            Message("flowers.faint"): 0.2 * (best < SURE and not sunk),
            Message("flowers.seen_twice"): 0.2 * (len(visit.seen) == 2),
            Message("flowers.hidden", hidden=hidden, frames=visit.frames): (
                0.4 * hidden / visit.frames
            ),
            CUT_SHORT: 0.01 * self._cut_short(visit),
        }
        doubt = 1 - best * np.prod([1 - weight for weight in causes.values()])
        return replace(
            visit,
            status="unsure" if once or brief or sunk or suggested else "found",
            flower=self.camera.names[track.flower],
            doubt=round(float(doubt), 3),
            reason="; ".join(cause for cause, weight in causes.items() if weight),
        )

    def among(self, sightings: Flags, suggested: bool = False) -> list[Visit]:
        scan = self.scan
        tracks = tracking.stays(scan.sightings, sightings, self.timeline, self.camera, scan.length)
        return [self._judged(track, suggested) for track in tracks]

    def placed(self, visit: Visit) -> Visit | None:
        """A decided visit on its flower, which is the one that it had before it was decided."""
        margin, at = tracking.MARGIN * self.scan.length, self.camera.flower_at
        flower = tracking.commonest(
            at(self.scan.sightings[list(visit.seen)].centre, margin).tolist()
        )
        if flower == NO_FLOWER:
            flower = int(at(np.array([(visit.x, visit.y)]), 3 * margin)[0])
        if flower == NO_FLOWER:
            return None
        reason = CUT_SHORT if self._cut_short(visit) else ""
        return replace(visit, flower=self.camera.names[flower], reason=reason)

    def same_bee(self, one: Visit, other: Visit) -> bool:
        elapsed = self.timeline.elapsed
        apart = max(
            elapsed[one.first] - elapsed[other.last], elapsed[other.first] - elapsed[one.last]
        )
        near = math.hypot(one.x - other.x, one.y - other.y) <= tracking.WALK * self.scan.length
        return near and bool(apart <= self.camera.hidden)


def analyse(
    scan: Scan, camera: Camera, review: Review | None = None, first: bool = True
) -> Analysis:
    """`first` says whether this is the camera's first recording, which its start belongs to.

    Visits are found without regard to the review, so that a decision moves no other visit.
    """
    review, count = review or Review(), len(scan.sightings)
    timeline = Timeline.of(scan.recording, camera, first)
    finder = _Finder(
        scan, camera, timeline, taught(scan.sightings, scan.scores, review, scan.length)
    )
    likely, claimed = scan.scores >= LIKELY, _flags(count, review.decided)
    found = finder.among(likely)
    visits = [visit for visit in found if not claimed[list(visit.seen)].any()]
    # Under other outlines, a decision may hold only a part of what is found.
    visits += finder.among(_flags(count, found) & ~_flags(count, visits) & ~claimed)
    visits += filter(None, map(finder.placed, review.decided))
    faint = (finder.taught >= LIKELY) & ~likely & ~claimed
    visits += [
        one
        for one in finder.among(faint, suggested=True)
        if not any(finder.same_bee(one, other) for other in visits)
    ]
    doubted = [visit for visit in visits if LOOKALIKE in visit.reason]
    rejected = _flags(count, doubted + [v for v in review.decided if v.status == "not a bee"])
    visits.sort(key=lambda visit: (visit.first, visit.x))
    return Analysis(scan, camera, timeline, review, (likely | claimed) & ~rejected, visits)
