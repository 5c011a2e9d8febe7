"""The teacher looks at a few frames, settles the scale, and refits the pose model's score."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import aclosing, closing
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from beelens.core.geometry import Floats, distances
from beelens.core.pipeline import in_order
from beelens.core.ports import Host, Scene
from beelens.core.views import Size
from beelens.entrance import find, framing, teacher
from beelens.entrance.agreement import SAME_CENTRE, matched, repeated
from beelens.entrance.bees import SURE, Bees
from beelens.entrance.calibration import Calibration, regressors, signature_view
from beelens.entrance.framing import Tile

# Gives the frame of that number, for the caller to close.
Sample = Callable[[int], Awaitable[Scene]]
FRAMES = 8
# The search for a bee's length: frames that are read side by side, and how often their scale is
# doubled. The closer looks are slow, and only for bees that are too small for the first.
SEARCHES = (((0, 1), 0), ((2, 3), 0), ((4, 5), 0), ((6, 7), 1), ((0,), 2))
# Where the teacher sees no bee, so many are taken to fit along the picture.
USUAL_LENGTHS = 14
# The pose model sees each frame turned and mirrored so, which multiplies the examples.
TURNS = (0, 3, 5, 6)
# Between these scores of the teacher, a find goes from surely no bee to surely one.
DOUBTED = (0.25, 0.65)
# The pull toward the shipped score: on its logit and the constant, and on each feature.
RIDGE_OF_SCORE, RIDGE = 4.0, 120.0
# On frames that the fit has not seen, the two must reach this F1, if they find so many bees.
LEAST_AGREEMENT, LEAST_EVIDENCE = 0.6, 12


@dataclass(frozen=True)
class _Examples:
    """The pose model's candidates in one frame, where the teacher has looked."""

    regressors: Floats
    # How sure the teacher is of each, from 0 to 1.
    wanted: Floats
    # The teacher's sure bees, some of which may have no candidate.
    bees: int
    signature: NDArray[np.uint8]


def key(host: Host, size: Size) -> str:
    hashes = (host.release(model).sha256[:8] for model in (find.MODEL, teacher.MODEL))
    return " ".join([f"{size[0]}x{size[1]}", *hashes])


async def _search(size: Size, sample: Sample) -> Bees:
    async def look(scene: Scene, scale: float) -> Bees:
        with closing(scene):
            return await teacher.length_votes(scene, scale)

    votes, first = Bees.join([]), teacher.first_scale(size)
    for numbers, doublings in SEARCHES:
        scale, length = first * 2**doublings, teacher.usual_length(votes) or 0
        seen_well = length * scale / 2 > framing.SHORTEST_SHOWN / 2 and votes.score.sum() > SURE**2
        if doublings and (seen_well or scale > teacher.FINEST_SCALE):
            break
        looks = [asyncio.ensure_future(look(await sample(n), scale)) for n in numbers]
        votes = Bees.join([votes, *await asyncio.gather(*looks)])
        if votes.score.sum() >= 2 * teacher.ENOUGH_VOTES:
            break
    return votes


def _wanted(candidates: Bees, marked: Bees, length: float) -> Floats:
    """The surest candidate near each of the teacher's bees stands for her."""
    gaps = distances(candidates.centre[:, None], marked.centre) / length
    wanted = np.zeros(len(candidates))
    for own, other in matched(
        np.where(gaps < SAME_CENTRE, gaps - candidates.score[:, None], np.inf)
    ):
        wanted[own] = np.interp(marked.score[other], DOUBTED, (0, 1))
    return wanted


def _tiles(size: Size, length: float, candidates: Bees, number: int) -> list[Tile]:
    """The one with most candidates, and in every second frame another that has any, in turn."""
    tiles = framing.tiles(size, framing.scale_for(size, length, teacher.LENGTH))
    mass = np.array([candidates.score[tile.holds(candidates.centre)].sum() for tile in tiles])
    ranked = [tiles[i] for i in np.argsort(-mass, kind="stable")[: np.count_nonzero(mass)]]
    others = [] if number % 2 else ranked[1:]
    return [ranked[0], others[number // 2 % len(others)]] if others else ranked[:1]


async def _examples(length: float, votes: Bees, numbered: tuple[int, Scene]) -> _Examples:
    number, scene = numbered
    with closing(scene):
        scale = framing.scale_for(scene.size, length, find.VIDEO_LENGTH)
        looks = await asyncio.gather(*(find.candidates(scene, scale, turn) for turn in TURNS))
        # Also where the teacher saw bees, since the pose model may be blind to them.
        chosen = _tiles(scene.size, length, Bees.join([looks[0][0], votes]), number)
        marked = await teacher.detect_in(scene, chosen)
        signature = await scene.read(signature_view(scene.size))
    rows, wanted = [], []
    for bees, features in looks:
        judged = np.any([tile.holds(bees.centre) for tile in chosen], 0) & ~repeated(bees)
        if judged.any():
            rows.append(regressors(bees, features)[judged])
            wanted.append(_wanted(bees[judged], marked, length))
    values = np.concatenate(rows) if rows else np.empty((0, 0))
    return _Examples(
        values, np.concatenate([[], *wanted]), int((marked.score >= SURE).sum()), signature
    )


def fit(values: Floats, wanted: Floats) -> Floats:
    """Logistic regression by Newton's method, for weights that are added to the first column."""
    ridge = np.append(np.full(2, RIDGE_OF_SCORE), np.full(values.shape[1] - 2, RIDGE))
    weights = np.zeros(len(ridge))
    for _ in range(8):
        probability = 1 / (1 + np.exp(-(values[:, 0] + values @ weights).clip(-30, 30)))
        slope = values.T @ (probability - wanted) + ridge * weights
        # The floor keeps a step from overshooting where the shipped score is sure and wrong.
        bend = (values.T * (probability * (1 - probability)).clip(0.08)) @ values + np.diag(ridge)
        weights -= np.linalg.solve(bend, slope)
    return weights


def _fitted(frames: Sequence[_Examples]) -> Floats | None:
    used = [frame for frame in frames if len(frame.wanted)]
    if not used:
        return None
    return fit(
        np.concatenate([f.regressors for f in used]), np.concatenate([f.wanted for f in used])
    )


def _agree(frames: Sequence[_Examples]) -> bool:
    """Each half of the frames is scored by a fit to the other."""
    both = called = 0
    for half in (0, 1):
        weights = _fitted(frames[1 - half :: 2])
        for frame in (frame for frame in frames[half::2] if len(frame.wanted)):
            logit = frame.regressors[:, 0] + (0 if weights is None else frame.regressors @ weights)
            both += int(((logit > 0) & (frame.wanted > 0)).sum())
            called += int((logit > 0).sum())
    total = called + len(TURNS) * sum(frame.bees for frame in frames)
    return total < len(TURNS) * LEAST_EVIDENCE or 2 * both >= LEAST_AGREEMENT * total


async def calibrate(
    host: Host, size: Size, sample: Sample, length: float | None = None
) -> Calibration:
    """`length` is the bees' as far as it is known, in case the teacher sees none."""
    votes = await _search(size, sample)
    length = (
        teacher.usual_length(votes) or length or max(max(size) / USUAL_LENGTHS, find.VIDEO_LENGTH)
    )

    async def scenes() -> AsyncIterator[tuple[int, Scene]]:
        for number in range(FRAMES):
            yield number, await sample(number)

    work = in_order(partial(_examples, length, votes), scenes(), host.concurrency)
    async with aclosing(work) as coming:
        seen = [frame async for frame in coming]
    # A user's own model was fitted to their corrections, which the teacher must not overrule.
    own = not host.release(find.MODEL).with_teacher
    weights = None if own else _fitted(seen)
    return Calibration(
        key(host, size),
        round(length, 1),
        () if weights is None else tuple(weights.round(3).tolist()),
        sum(frame.bees for frame in seen),
        own or _agree(seen),
        tuple(frame.signature.tobytes().hex() for frame in seen),
    )
