"""How likely a bee's steps are. Distances are in bee lengths, and times in seconds.

Every term reads the same backwards, so a video played in reverse gives the same tracks.
"""

from dataclasses import dataclass

import numpy as np

from beelens.core.geometry import Floats
from beelens.entrance.chunk import Ints, Mask, Points
from beelens.entrance.sightings import Sightings, squared

# Standing, walking, hovering and flying: the share of sightings, and the speed along one axis.
SHARES = np.array([0.6, 0.3, 0.06, 0.04])
SPEEDS = np.array([0.3, 1.8, 8.0, 30.0])
# No bee walks so fast.
FLIGHT = 10
# Only a bee on her feet stays hidden for long, under another or in a shadow.
HIDDEN = np.array([0.02, 0.005, 0, 0])
HIDDEN_SECONDS = 0.5
# She has forgotten her course after about this long.
MEMORY = 0.25
# The error of a box's centre, and the share of frames in which a detector misses a bee.
JITTER = 0.04
MISSED = 0.15
# A sudden take-off, and a wrong heading, must stay possible.
SURPRISE, MISTURNED = 0.05, 0.015
# A head taken for a tail from one frame to the next. After a longer break it is another bee.
FLIPPED = 0.15
# How far from one track's end the next one's is expected.
DOOR_WIDTH = 0.5
# The pose model also finds bees that are half inside, which would bridge one track to the next. So
# its ends weigh so much more. Chosen on invented videos of seed 1, and on the white board's.
HALF_HIDDEN = 3
# While few ends are known the entrance may be anywhere: as if so many more lay at that density.
UNSEEN, ANYWHERE = 10, 0.025
# A bee that stays so many seconds within so many lengths is that much less likely to go in.
LINGERING, GUARD = ((0.3, 0.4), (0.6, 0.7)), 0.03
# Radians: the error of a heading, and how far it wanders in a second.
HEADING_JITTER, HEADING_WANDER = 0.25, 1.2


@dataclass(frozen=True)
class Tuning:
    """Chosen on BEE24's tracks. `python -m bench.traffic tracks --tune` cross-checks three."""

    # Scales the change of velocity that is usual at a given speed.
    agility: float = 10.0
    # The weight of a track's beginning or end, and that of a sure sighting that is no bee.
    end: float = 1e-3
    false: float = 1.5e-3
    # What is added for an end in flight, and for one that leads out of the picture.
    flight_end: float = 1e-3
    edge: float = 0.015
    # The change of a box's size over a step of one length.
    reshaping: float = 0.15
    # The weight of an end where other tracks have ended, per share of them in a square length.
    door: float = 4.0


@dataclass(frozen=True)
class Steps:
    """Possible steps from one sighting to a later one."""

    seconds: Floats
    velocity: Points
    # The density of that velocity among all bees, and the weight of the step as a whole.
    usual: Floats
    weight: Floats


def _heavy_tailed(squared: Floats, variance: Floats | float) -> Floats:
    """Student's density in the plane, with three degrees of freedom."""
    base = 1 + squared / (3 * variance)
    return np.asarray(1 / (2 * np.pi * variance * base * base * np.sqrt(base)))


def size_jitter(seen: Sightings, first: Ints, second: Ints) -> float:
    """How much this detector's boxes change over steps that are sure."""
    changes = abs(seen.size[second] - seen.size[first])
    return max(float(np.median(changes)), 0.02) if len(changes) > 20 else 0.06


def steps(seen: Sightings, first: Ints, second: Ints, jitter: float, tuning: Tuning) -> Steps:
    seconds = np.maximum(seen.time[second] - seen.time[first], 1e-3)
    move = seen.place[second] - seen.place[first]
    far, missed = squared(move), seen.frame[second] - seen.frame[first] - 1
    variance = 2 * JITTER**2 + SPEEDS**2 * (seconds**2 / (1 + seconds / MEMORY))[:, None]
    gaits = SHARES * np.exp(-far[:, None] / (2 * variance)) / (2 * np.pi * variance)
    density = gaits.sum(1) + 1e-12
    hidden = np.exp(-seconds / HIDDEN_SECONDS) * seconds / (missed + 1) / HIDDEN_SECONDS
    weight = density * MISSED**missed + (gaits @ HIDDEN) * hidden

    # Against two unrelated bees, whose boxes differ by about a quarter of a length.
    resized = squared(seen.size[second] - seen.size[first])
    change = jitter**2 + tuning.reshaping**2 * np.minimum(far + seconds / 4, 1)
    shaped = SURPRISE + _heavy_tailed(resized, change) / _heavy_tailed(resized, 0.25**2)

    turn = seen.facing[second] * seen.facing[first].conj()
    steadiness = 1 / (HEADING_JITTER**2 + HEADING_WANDER**2 * seconds / (1 + 3 * seconds))
    alike = np.sqrt(2 * np.pi * steadiness) * np.exp(steadiness * (abs(turn.real) - 1))
    alike *= np.where(turn.real > 0, 1, FLIPPED * 0.3**missed)
    # A box's shape mostly repeats what the heading says.
    weight *= np.where(turn == 0, shaped, shaped**0.3 * (MISTURNED + alike))
    return Steps(seconds, move / seconds, density * seconds**2, weight)


def turns(step: Steps, before: Ints, after: Ints, tuning: Tuning) -> Floats:
    """How much likelier two steps are for following each other."""
    a, b = step.seconds[before], step.seconds[after]
    speed = abs(step.velocity)
    pace, seconds = (speed[before] + speed[after]) / 2, (a + b) / 2
    variance = 2 * JITTER**2 * (1 / a**2 + 1 / b**2 + 1 / (a * b))
    variance += tuning.agility**2 * pace * seconds * np.minimum(pace / 10, 1)
    change = _heavy_tailed(squared(step.velocity[after] - step.velocity[before]), variance)
    kept = (1 - SURPRISE) * np.exp(-((seconds / MEMORY) ** 2))
    return np.asarray(1 - kept + kept * change / np.sqrt(step.usual[before] * step.usual[after]))


def _lingers(seen: Sightings, which: Mask, way: int) -> Mask:
    """Whether a bee is at the same place a moment earlier (`way` -1) or later (1), and again."""
    return np.asarray(np.all([seen.near(which, way * t)[1] < far for t, far in LINGERING], 0))


def _at_door(seen: Sightings, which: Mask, tuning: Tuning) -> Floats:
    """[2, n]: what each place adds to the weight of a track's beginning, and of its end.

    Without it, a bee that goes in is joined to the next one that comes out. It is not for guards,
    who stand just there.
    """
    near = np.exp(-squared(seen.place[which, None] - seen.doors) / (2 * DOOR_WIDTH**2)).sum(1)
    share = (near / (2 * np.pi * DOOR_WIDTH**2) + UNSEEN * ANYWHERE) / (len(seen.doors) + UNSEEN)
    weight = tuning.door * share * np.where(seen.facing[which] == 0, 1, HALF_HIDDEN)
    return np.stack([weight * np.where(_lingers(seen, which, way), GUARD, 1) for way in (1, -1)])


def ends(seen: Sightings, step: Steps, which: Mask, slots: Ints, tuning: Tuning) -> Floats:
    """The weight of a track's end after each step in, and of its beginning before each step out.

    `slots` [2, n, k] are those steps of the sightings `which`. -1 stands for no step.
    """
    velocity = np.append(step.velocity, 0)[slots]
    on_foot = 1 / (1 + (squared(velocity) / FLIGHT**2) ** 2)
    leap = velocity * np.array([seen.interval, -seen.interval])[:, None, None]
    then = seen.in_view[which, None] + leap
    outside = np.maximum(abs(then.real) - seen.view.real / 2, abs(then.imag) - seen.view.imag / 2)
    leaves = ((outside + 0.5) / (0.5 + abs(leap)) + 0.5).clip(0, 1)
    flying = tuning.flight_end + tuning.edge * leaves
    walking = _at_door(seen, which, tuning)[::-1, :, None]
    return np.asarray(tuning.end + on_foot * walking + (1 - on_foot) * flying)


def false(score: Floats, tuning: Tuning) -> Floats:
    """The weight of each sighting's being no bee: a hundred times more at the lowest scores."""
    return np.asarray(tuning.false * np.exp(10 * np.clip(0.6 - score, 0, 0.6)))
