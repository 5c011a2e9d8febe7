"""Which sighting follows which, decided for several seconds at once.

Most bees barely move, and are linked at sight. For the rest, each sighting takes one step in and
one step out, or ends a track, or is false. Belief propagation weighs all those choices together,
so a bee in flight is known by her course after a frame as well as before it.
"""

import numpy as np

from beelens.core.geometry import Floats
from beelens.entrance import motion
from beelens.entrance.chunk import Ints, Mask
from beelens.entrance.motion import Steps, Tuning
from beelens.entrance.sightings import Sightings, squared

# A broken track is joined over at most so many seconds. A longer wait joins a bee that went in
# to the next one that comes out.
LOOK_BACK = 1.0
# Bee lengths. A step is plain if it is this short, and every rival is this much longer.
PLAIN = 0.2
# Bee lengths a second, about 2 m/s; and the most frames that a bee in flight is lost for.
TOP_SPEED, FLIGHT_FRAMES = 150, 4
# Bee lengths that a bee may walk while hidden.
HIDDEN_WALK = 1.5
# Steps weighed per sighting and side, and rounds of messages. More gained nothing on BEE24.
CHOICES, ROUNDS = 9, 12
# Two bees that may have changed places have two steps each, of even odds.
LEAST_ODDS = 0.3
# Sightings are compared in slabs, which bounds the memory that a crowd takes.
_SLAB, _PAIRS = 128, 200_000


def _plain_steps(seen: Sightings) -> tuple[Ints, Ints]:
    grid, starts = seen.by_frame, seen.starts
    found = [np.empty((2, 0), np.int64)]
    slab = max(1, _PAIRS // grid.shape[1] ** 2)
    for top in range(0, len(grid) - 1, slab):
        part = grid[top : top + slab + 1]
        far = squared(part[:-1, :, None] - part[1:, None])
        frame, a, b = np.nonzero(far < (2 * PLAIN) ** 2)
        pairs = np.stack([starts[top + frame] + a, starts[top + frame + 1] + b])
        found.append(pairs)
    first, second = np.concatenate(found, 1)
    far = squared(seen.place[second] - seen.place[first])
    far = np.sqrt(far + squared(seen.size[second] - seen.size[first]))
    plain = far < PLAIN
    for side in (first, second):
        least = np.full(len(seen.frame), np.inf)
        np.minimum.at(least, side, far)
        rivals = np.bincount(side[far < least[side] + PLAIN].astype(np.intp), minlength=len(least))
        plain &= (far == least[side]) & (rivals[side] == 1)
    plain &= abs((seen.facing[second] * seen.facing[first].conj()).imag) < 0.8
    plain &= seen.time[second] - seen.time[first] <= LOOK_BACK
    return first[plain], second[plain]


def _possible_steps(seen: Sightings, ends: Ints, starts: Ints) -> tuple[Ints, Ints]:
    found = [np.empty((2, 0), np.int64)]
    times = seen.time[starts]
    for top in range(0, len(ends), _SLAB):
        first = ends[top : top + _SLAB]
        span = seen.time[first[[0, -1]]] + (0, LOOK_BACK)
        second = starts[slice(*times.searchsorted(span, "right"))]
        frames = seen.frame[second] - seen.frame[first, None]
        seconds = seen.time[second] - seen.time[first, None]
        reach = HIDDEN_WALK + (frames <= FLIGHT_FRAMES) * TOP_SPEED * seconds
        near = squared(seen.place[second] - seen.place[first, None]) < reach**2
        a, b = np.nonzero(near & (frames > 0) & (seconds <= LOOK_BACK))
        found.append(np.stack([first[a], second[b]]))
    first, second = np.concatenate(found, 1)
    return first, second


def _ranks(owner: Ints, weight: Floats) -> Ints:
    """Each step's place among those of its owner, the heaviest first."""
    order = np.lexsort((-weight, owner))
    ranks = np.empty(len(owner), np.int64)
    ranks[order] = np.arange(len(owner)) - owner[order].searchsorted(owner[order])
    return ranks


def _odds(
    seen: Sightings,
    step: Steps,
    first: Ints,
    second: Ints,
    fixed: Mask,
    known: Mask,
    tuning: Tuning,
) -> Floats:
    """The odds of each step that is not `fixed`. `known` sightings are bees for sure."""
    rank = np.maximum(_ranks(first, step.weight), _ranks(second, step.weight))
    free = np.flatnonzero((rank < CHOICES) & ~fixed)
    used = np.flatnonzero(rank < CHOICES)
    involved = np.zeros(len(known), bool)
    involved[first[free]] = involved[second[free]] = True
    node = involved.cumsum() - 1

    # Per sighting, its steps in and out. -1 is an empty slot, and the last slot is "no step".
    slots = np.full((2, int(involved.sum()), CHOICES + 1), -1)
    tied = np.zeros(slots.shape[:2], bool)
    for side, owner in enumerate((second, first)):
        own = used[involved[owner[used]]]
        slots[side, node[owner[own]], _ranks(owner[own], step.weight[own])] = own
        tied[side, node[owner[own[fixed[own]]]]] = True
    table = np.zeros((slots.shape[1], CHOICES + 1, CHOICES + 1))
    at, a, b = np.nonzero((slots[0, :, :, None] >= 0) & (slots[1, :, None] >= 0))
    table[at, a, b] = motion.turns(step, slots[0, at, a], slots[1, at, b], tuning)
    ending = motion.ends(seen, step, involved, slots, tuning)
    table[:, :, -1], table[:, -1] = ending * (slots >= 0)
    alone = motion.false(seen.score[involved], tuning)
    table[:, -1, -1] = np.where(known[involved], ending[:, :, -1].prod(0), alone)

    # `told[side]`: the odds of each step by its other end, the one that has it on side 1 - side.
    told, weight = np.ones((2, len(first) + 1)), np.append(step.weight, 0)
    is_free = np.append(~fixed, False)[slots]
    others = 1 - np.eye(CHOICES + 1)
    for _ in range(ROUNDS):
        for side in (0, 1):
            heard = np.stack([(told[s] * weight)[slots[s]] for s in (0, 1)])
            heard[:, :, -1] = ~tied
            through = np.einsum("nab,nb->na" if side == 0 else "nab,na->nb", table, heard[1 - side])
            message = through / ((through * heard[side]) @ others + 1e-100)
            told[1 - side, slots[side][is_free[side]]] = message[is_free[side]]
    odds = np.zeros(len(first))
    odds[free] = (told[0] * told[1] * weight)[free]
    return odds


def link(seen: Sightings, earlier: Ints, tuning: Tuning) -> Ints:
    """The sighting before each one in its track, or -1.

    `earlier` is that answer for the first sightings, whose tracks are already settled.
    """
    count = len(seen.frame)
    before = np.concatenate([earlier, np.full(count - len(earlier), -1)])
    known, continued = np.arange(count) < len(earlier), np.zeros(count, bool)
    continued[earlier[earlier >= 0]] = True
    first, second = _plain_steps(seen)
    jitter = motion.size_jitter(seen, first, second)
    new = ~known[second] & ~continued[first]
    before[second[new]], continued[first[new]] = first[new], True

    linked = np.flatnonzero(before >= 0).astype(np.int64)
    ends, starts = np.flatnonzero(~continued), np.flatnonzero((before < 0) & ~known)
    first, second = _possible_steps(seen, ends.astype(np.int64), starts.astype(np.int64))
    # Of the settled steps, only those beside an open choice bear on it.
    linked = linked[~continued[linked] | (before[before[linked]] < 0)]
    fixed = np.arange(len(first) + len(linked)) >= len(first)
    first, second = np.append(first, before[linked]), np.append(second, linked)
    step = motion.steps(seen, first, second, jitter, tuning)
    odds = _odds(seen, step, first, second, fixed, known, tuning)
    likely = np.flatnonzero(odds > LEAST_ODDS)
    likely = likely[np.argsort(-odds[likely], kind="stable")]
    for a, b in zip(first[likely].tolist(), second[likely].tolist(), strict=True):
        if before[b] < 0 and not continued[a]:
            before[b], continued[a] = a, True
    return before
