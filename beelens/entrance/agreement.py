"""Merges the detections of one bee, within a look at a picture and across several."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from beelens.core.geometry import Floats, distances
from beelens.entrance.bees import Bees

# Centres closer than this share of a bee's length are one bee: it is about a bee's width.
SAME_BEE = 0.3
# Within a look, two are one bee if this near along and across her, in her lengths, and at this
# slope, or at any slope if their centres are within the second.
SAME_ALONG, SAME_ACROSS, SAME_TURN = 0.35, 0.15, 0.6
# Two models mean the same bee if their centres are within this share of her length.
SAME_CENTRE = 0.4
# The pose model's say beside the teacher's. It places points better, and tells bees less well. The
# second was chosen on the tuning part of the real hives.
POSE_SHARE, SCORE_SHARE = 0.7, 0.15


def repeated(bees: Bees) -> NDArray[np.bool_]:
    """Those that a surer one lies on. A bee found twice would be counted twice."""
    body, centre = (bees.head - bees.stinger) @ (1, 1j) + 1e-9, bees.centre @ (1, 1j)
    offset, turn = (centre - centre[:, None]) / body[:, None], body / body[:, None]
    same = (abs(offset.real) < SAME_ALONG) & (abs(offset.imag) < SAME_ACROSS)
    same &= (abs(turn.imag) < SAME_TURN * abs(turn.real)) | (abs(offset) < SAME_ACROSS)
    rank = np.argsort(np.argsort(-bees.score, kind="stable"))
    return np.asarray((same & (rank > rank[:, None])).any(0))


def suppress(bees: Bees) -> Bees:
    twice = repeated(bees)
    return bees[~twice] if twice.any() else bees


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


def matched(costs: Floats) -> list[tuple[int, int]]:
    """Pairs of a row and a column, cheapest first, each used once. Infinite costs pair nothing."""
    costs, pairs = costs.copy(), []
    while costs.size and np.isfinite(costs.min()):
        row, column = divmod(int(costs.argmin()), costs.shape[1])
        costs[row], costs[:, column] = np.inf, np.inf
        pairs.append((row, column))
    return pairs


def refined(bees: Bees, fast: Bees) -> Bees:
    """The teacher's bees, best first, with the pose model's word on score, pose and pollen."""
    rows, others, length = bees.rows, fast.rows, bees.length
    gaps = distances(bees.centre[:, None], fast.centre) / length[:, None]
    score, pollen = np.zeros(len(bees)), bees.pollen.copy()
    for own, other in matched(np.where(gaps < SAME_CENTRE, gaps - fast.score, np.inf)):
        score[own], shift = fast.score[other], others[other, 5:9] - rows[own, 5:9]
        if np.hypot(shift[::2], shift[1::2]).mean() < SAME_BEE * length[own]:
            rows[own, 5:9] += POSE_SHARE * shift
            pollen[own] = fast.pollen[other]
    rows[:, 0] += SCORE_SHARE * (score - bees.score)
    both, neither = bees.pollen * pollen, (1 - bees.pollen) * (1 - pollen)
    rows[:, 10] = both / (both + neither + 1e-12)
    return Bees.from_rows(rows[np.argsort(-rows[:, 0], kind="stable")])
