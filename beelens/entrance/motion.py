"""How likely a bee's steps are. Distances are in bee lengths, and times in seconds.

Every term reads the same backwards, so a video played in reverse gives the same tracks.
"""

from dataclasses import dataclass

import numpy as np

from beelens.entrance.chunk import Ints, Points
from beelens.geometry import Floats

# Standing, walking, hovering and flying: the share of sightings, and the speed along one axis.
SHARES = np.array([0.6, 0.3, 0.06, 0.04])
SPEEDS = np.array([0.3, 1.8, 8.0, 30.0])
# Only a bee on her feet stays hidden for long, under another or in a shadow.
HIDDEN = np.array([0.02, 0.005, 0, 0])
HIDDEN_SECONDS = 0.5
# She has forgotten her course after about this long.
MEMORY = 0.25
# The error of a box's centre, and the share of frames in which a detector misses a bee.
JITTER = 0.04
MISSED = 0.15
# A sudden take-off, or a head taken for a tail, must stay possible.
SURPRISE = 0.05
# Radians: the error of a heading, and how far it wanders in a second.
HEADING_JITTER, HEADING_WANDER = 0.25, 1.5


@dataclass(frozen=True)
class Tuning:
    """Chosen on BEE24's tracks by `python -m bench.traffic tracks --tune`."""

    # Scales the change of velocity that is usual at a given speed.
    agility: float = 10.0
    # The weight of a track's beginning or end, and that of a sure sighting that is no bee.
    end: float = 1e-3
    false: float = 1e-3
    # How much likelier a track is to end in flight.
    flight_end: float = 10.0
    # The change of a box's size over a step of one length.
    reshaping: float = 0.15


@dataclass(frozen=True)
class Sightings:
    """An entry per box, in order of time."""

    frame: Ints
    time: Floats
    place: Points
    # The box's width + i height.
    size: Points
    facing: Points
    score: Floats


@dataclass(frozen=True)
class Steps:
    """Possible steps from one sighting to a later one."""

    seconds: Floats
    velocity: Points
    # The density of that velocity among all bees, and the weight of the step as a whole.
    usual: Floats
    weight: Floats


def _heavy_tailed(squared: Floats, variance: Floats) -> Floats:
    """Student's density in the plane, with three degrees of freedom."""
    base = 1 + squared / (3 * variance)
    return np.asarray(1 / (2 * np.pi * variance * base * base * np.sqrt(base)))


def squared(vectors: Points) -> Floats:
    return vectors.real**2 + vectors.imag**2


def size_jitter(seen: Sightings, first: Ints, second: Ints) -> float:
    """How much this detector's boxes change over steps that are sure."""
    changes = np.sort(abs(seen.size[second] - seen.size[first]))
    return max(float(changes[len(changes) // 2]), 0.02) if len(changes) > 20 else 0.06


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
    alike = _heavy_tailed(resized, change) / _heavy_tailed(resized, np.array(0.25**2))
    weight *= SURPRISE + alike

    turn = seen.facing[second] * seen.facing[first].conj()
    steadiness = 1 / (HEADING_JITTER**2 + HEADING_WANDER**2 * seconds / (1 + 3 * seconds))
    alike = np.sqrt(2 * np.pi * steadiness) * np.exp(steadiness * (turn.real - 1))
    weight *= np.where(turn == 0, 1, SURPRISE + alike)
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


def ends(step: Steps, tuning: Tuning) -> Floats:
    """The weight of a track's end at each step. A bee in flight is soon out of view."""
    speed = squared(step.velocity)
    return tuning.end * (1 + tuning.flight_end * speed / (speed + 15**2))


def false(score: Floats, tuning: Tuning) -> Floats:
    """The weight of each sighting's being no bee: a hundred times more at the lowest scores."""
    return np.asarray(tuning.false * np.exp(10 * np.clip(0.6 - score, 0, 0.6)))
