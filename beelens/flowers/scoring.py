"""Recall and precision, by frame as Devlin et al. (2025) define them, and by bee."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from beelens.core.geometry import Floats, distances
from beelens.flowers.sightings import Sightings


def _share(part: int, whole: int) -> float:
    return part / whole if whole else math.nan


@dataclass(frozen=True)
class Score:
    recall: float
    precision: float
    # By frame: a detection in a frame whose only bee is off the target flowers counts as right.
    adjusted_precision: float = math.nan


def by_frame(
    detected: Collection[int], on_target: Collection[int], with_bee: Collection[int]
) -> Score:
    """From the frames with a detection, with a bee on a target flower, and with any bee."""
    found, wanted = set(detected), set(on_target)
    hits, right = len(found & wanted), len(found & (wanted | set(with_bee)))
    return Score(_share(hits, len(wanted)), _share(hits, len(found)), _share(right, len(found)))


def by_bee(bees: Sightings, truth: Mapping[int, Floats]) -> Score:
    """`truth` has the frames to score, each with boxes [n, 4]: centre x and y, width, height.

    A detection matches one bee at most, whose centre is within half its length.
    """
    hits = found = 0
    for frame, boxes in truth.items():
        own = bees[bees.frame == frame]
        found += len(own)
        gaps = distances(own.centre[:, None], boxes[:, :2]) / boxes[:, 2:].max(1, initial=1)
        while gaps.size and gaps.min() <= 0.5:
            row, column = np.unravel_index(gaps.argmin(), gaps.shape)
            gaps[row], gaps[:, column], hits = np.inf, np.inf, hits + 1
    return Score(_share(hits, sum(map(len, truth.values()))), _share(hits, found))
