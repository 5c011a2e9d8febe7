"""Which tracks came out of the hive, and which went in.

A bee that goes in is seen no more. So a passage is a track that ends at the entrance, or begins
there, and has been clear of it. One that dithers never gets clear, and one that flies past goes on.
"""

from collections.abc import Sequence

import numpy as np

from beelens.core.geometry import Floats
from beelens.entrance.chunk import Mask, as_points
from beelens.entrance.tracks import Digests
from beelens.entrance.zones import Event, beyond

# Bee lengths. A bee is last seen when half of her is hidden, so an end this near counts.
REACH = 0.35
# Seconds. A quick bee may be lost for this long before she gets there.
LOST = 0.08
# Bee lengths farther out than her end: for a bee that leaves the view, and for one that turns back.
AWAY, CLEAR = 0.5, 1.5
# Bee lengths a second. Nothing gets through the entrance so fast, and nothing walks so fast.
TOO_FAST, FLYING = 45, 12
# Seconds. A track that ends so near to where the watching stopped was not seen to vanish.
UNSURE = 0.15
# Seconds for which a bee may be lost, and her next track still be taken for hers.
BREAK = 1.5
# The passage at a track's beginning, and at its end.
WAYS = "out", "in"


def witnessed(tracks: Digests, watched: Sequence[Sequence[float]]) -> Mask:
    """[n, 2]: whether each bee was seen to appear, and to vanish. `watched` are spans of time."""
    starts, ends = np.array([(-np.inf, -np.inf), *watched], np.float64).T
    time = tracks["time"]
    span = starts.searchsorted(time, "right") - 1
    within = (time > starts[span] + (UNSURE, 0)) & (time < ends[span] - (0, UNSURE))
    return np.asarray(within & (tracks["frames"] > 0)[:, None])


def broken(tracks: Digests, seen: Mask) -> Mask:
    """[n, 2]: the beginnings and ends that may be one bee's, who was lost for a moment.

    One that goes in and the next that comes out are not, as their tracks lie on the same side.
    """
    time, place = tracks["time"], tracks["place"]
    starts, ends = (np.flatnonzero(seen[:, end]) for end in (0, 1))
    starts = starts[np.argsort(time[starts, 0], kind="stable")]
    low, high = (time[starts, 0].searchsorted(time[ends, 1] + wait) for wait in (-0.1, BREAK))
    a = np.repeat(ends, high - low)
    b = starts[np.arange(len(a)) + np.repeat(high - (high - low).cumsum(), high - low)]
    onward = (place[b, 1] - place[b, 0]) * (place[a, 1] - place[a, 0]).conj()
    # Within a length of where she was, or of where she was going.
    step, wait = (place[b, 0] - place[a, 1]) / tracks["length"][a], time[b, 0] - time[a, 1]
    off = np.minimum(abs(step), abs(step - tracks["velocity"][a, 1] * wait))
    same = (off < 1) & (onward.real > 0) & (a != b)
    found = np.zeros(seen.shape, bool)
    found[a[same], 1] = found[b[same], 0] = True
    return found


def through(tracks: Digests, seen: Mask, entrance: Floats) -> Mask:
    """[n, 2]: whether each bee came out, and whether she went in."""
    length = np.maximum(tracks["length"], 1)[:, None]
    place, velocity = tracks["place"].astype(complex), tracks["velocity"]
    far = beyond(entrance, place) / length
    onward = velocity * (-LOST, LOST) * length
    nearest = np.min([beyond(entrance, place + share * onward) for share in (0.5, 1)], 0) / length
    there = np.minimum(far, nearest) < REACH
    farthest = (beyond(entrance, tracks["farthest"].astype(complex)) / length).max(1, keepdims=True)
    gone = ~there[:, ::-1] & (far[:, ::-1] > far + AWAY)

    edges = np.diff(as_points(entrance), append=as_points(entrance[:1]))
    along = velocity * edges[abs(edges).argmax()].conj()
    passing = tracks["at_edge"] & (abs(velocity) > FLYING) & (abs(along.real) > abs(along.imag))
    passing |= abs(velocity) > TOO_FAST
    return np.asarray(seen & there & ~passing & (gone | (farthest > far.clip(0) + CLEAR)))


def events(tracks: Digests, passed: Mask, kinds: Sequence[str]) -> list[Event]:
    """Each is timed by the moment she appeared or vanished."""
    rows, ends = np.nonzero(passed)
    return [
        Event(float(tracks["time"][row, end]), row + 1, WAYS[end], kinds[row])
        for row, end in zip(rows.tolist(), ends.tolist(), strict=True)
    ]
