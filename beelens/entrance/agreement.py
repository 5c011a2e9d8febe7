"""Merges the bees that several looks at one picture found."""

from collections.abc import Sequence

import numpy as np

from beelens.core.geometry import Floats, distances
from beelens.entrance.bees import Bees

# Centres closer than this share of a bee's length are one bee: it is about a bee's width.
SAME_BEE = 0.3


def _mean(bees: Bees, looks: int) -> tuple[Floats, float]:
    """One row, and how far the looks agree on the heading, from 0 to 1."""
    weights, rows = bees.score**2 / (bees.score**2).sum(), bees.rows
    ways = (bees.head - bees.stinger) / np.maximum(bees.length, 1e-6)[:, None]
    way = weights @ ways
    reversed_ = ways @ way < 0
    rows[reversed_, 5:9] = rows[reversed_][:, [7, 8, 5, 6]]
    row = weights @ rows
    row[0] = bees.score.sum() / looks
    return row, float(np.hypot(*way))


def merge(looks: Sequence[Bees]) -> tuple[Bees, Floats]:
    """The bees with their mean scores, best first, and the agreement on each one's heading."""
    everyone = Bees.join(looks)
    source = np.repeat(np.arange(len(looks)), [len(look) for look in looks])
    centres, reach = everyone.centre, SAME_BEE * everyone.box[:, 2:].max(1, initial=0)
    rows, free, merged = everyone.rows, np.ones(len(everyone), bool), []
    for first in np.argsort(-everyone.score, kind="stable").tolist():
        if free[first]:
            gaps = distances(centres, centres[first])
            near = np.flatnonzero(free & (gaps <= reach[first]))
            # Each look gives one bee at most: its nearest.
            nearest = {source[i]: i for i in near[np.argsort(-gaps[near], kind="stable")]}
            members = list(nearest.values())
            free[members] = False
            merged.append(_mean(Bees.from_rows(rows[members]), len(looks)))
    merged.sort(key=lambda entry: -entry[0][0])
    return Bees.from_rows(np.array([row for row, _ in merged])), np.array([a for _, a in merged])
