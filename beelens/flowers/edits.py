"""What a reviewer can do to visits. Each edit gives the new review."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from beelens.core.errors import InputError
from beelens.core.geometry import distances
from beelens.core.messages import Message
from beelens.flowers.analysis import Analysis, visit_of
from beelens.flowers.cameras import NO_FLOWER
from beelens.flowers.review import COUNTED, UNDECIDED, Check, Review, Status, Visit
from beelens.flowers.visits import MARGIN, WALK


def _kept(visit: Visit) -> Visit:
    """To edit a visit is to vouch for it."""
    return visit if visit.status == "added" else replace(visit, status="confirmed")


def decide(analysis: Analysis, visits: Sequence[Visit], status: Status) -> Review:
    decided = [_kept(v) if status == "confirmed" else replace(v, status=status) for v in visits]
    return analysis.review.swapped(visits, decided)


def name_species(analysis: Analysis, visit: Visit, species: str) -> Review:
    own = _kept(visit) if visit.status in UNDECIDED else visit
    return analysis.review.swapped([visit], [replace(own, species=species.strip())])


def split(analysis: Analysis, visit: Visit, frame: int) -> Review:
    """The second visit begins at `frame`."""
    if not visit.first < frame <= visit.last:
        raise InputError(Message("flowers.split_where"))
    sightings, halves = analysis.scan.sightings, []
    for first, last in ((visit.first, frame - 1), (frame, visit.last)):
        seen = [index for index in visit.seen if first <= sightings.rows[index, 0] <= last]
        half = (
            visit_of(sightings, seen) if seen else replace(visit, first=first, last=last, seen=())
        )
        # The outer ends stay, since a person may have set them.
        ends = (first, half.last) if first == visit.first else (half.first, last)
        halves.append(
            replace(_kept(visit), first=ends[0], last=ends[1], x=half.x, y=half.y, seen=seen)
        )
    return analysis.review.swapped([visit], halves)


def merge(analysis: Analysis, visit: Visit) -> Review:
    """With the next visit to the same flower that is not rejected."""
    later = analysis.visits[analysis.visits.index(visit) + 1 :]
    others = [v for v in later if v.flower == visit.flower and v.status in (*COUNTED, *UNDECIDED)]
    if not others:
        raise InputError(Message("flowers.nothing_to_merge"))
    other = others[0]
    last, seen = max(visit.last, other.last), sorted({*visit.seen, *other.seen})
    merged = replace(_kept(visit), last=last, seen=seen, species=visit.species or other.species)
    return analysis.review.swapped([visit, other], [merged])


def _unclaimed(
    analysis: Analysis, first: int, last: int, x: float, y: float, reach: float
) -> list[int]:
    """Per frame, the best sighting at that place that no visit has."""
    sightings = analysis.scan.sightings
    near = distances(sightings.centre, np.array([x, y])) < reach * analysis.scan.length
    near &= (sightings.frame >= first) & (sightings.frame <= last)
    near[[index for visit in analysis.visits for index in visit.seen]] = False
    best = {
        int(sightings.rows[index, 0]): index for index in reversed(np.flatnonzero(near).tolist())
    }
    return sorted(best.values())


def add(analysis: Analysis, frame: int, x: float, y: float) -> Review:
    """A missed visit, at a bee that was pointed out, with the frames beside it that show it."""
    if analysis.camera.flower_at(np.array([[x, y]]), MARGIN * analysis.scan.length)[0] == NO_FLOWER:
        raise InputError(Message("flowers.off_flower"))
    frames, reach = analysis.scan.sightings.frame, analysis.scan.length
    for visit in analysis.counted:
        if visit.first <= frame <= visit.last and np.hypot(visit.x - x, visit.y - y) < 0.6 * reach:
            raise InputError(Message("flowers.has_visit"))
    by_frame = {
        int(frames[i]): i
        for i in _unclaimed(analysis, 0, len(analysis.timeline.elapsed), x, y, 0.75)
    }
    first = last = frame
    while first - 1 in by_frame:
        first -= 1
    while last + 1 in by_frame:
        last += 1
    seen = [index for at, index in by_frame.items() if first <= at <= last]
    return analysis.review.swapped([], [Visit(first, last, x, y, seen, "added")])


def set_ends(analysis: Analysis, visit: Visit, first: int, last: int) -> Review:
    if not 0 <= first <= last < analysis.recording.frames:
        raise InputError(Message("flowers.backwards"))
    frames = analysis.scan.sightings.frame
    kept = [index for index in visit.seen if first <= frames[index] <= last]
    more = _unclaimed(analysis, first, last, visit.x, visit.y, WALK / 2)
    seen = sorted(kept + [index for index in more if frames[index] not in frames[kept]])
    changed = [replace(_kept(visit), first=first, last=last, seen=seen)]
    # What is cut off would otherwise come back as a visit of its own.
    for side in (
        [i for i in visit.seen if frames[i] < first],
        [i for i in visit.seen if frames[i] > last],
    ):
        changed += (
            [replace(visit_of(analysis.scan.sightings, side), status="no visit")] if side else []
        )
    return analysis.review.swapped([visit], changed)


def check(analysis: Analysis, first: int, missed: bool) -> Review:
    others = [one for one in analysis.review.checks if one.first != first]
    return replace(analysis.review, checks=[*others, Check(first, missed)])
