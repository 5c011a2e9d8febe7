"""Pseudo-labels: headings for boxed bees, and bees without a label, where a model's looks agree.

python -m training.entrance.guesses RUN --data FOLDER --out FILE
"""

import argparse
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np
import torch

from beelens.core.geometry import Floats, distances
from beelens.entrance import find
from beelens.entrance.bees import Bees
from training.entrance import data, frames, product, sources
from training.entrance.data import Photo
from training.loop import predictor
from training.raster import Raster
from training.registry import load_network
from training.task import Predict

LOOKS = [((46, 58)[turn % 3 % 2], turn) for turn in range(8)]
# Seven looks in eight must point the same way.
AGREEMENT = 0.72
# A found bee gives its pose to a label from the first score, and needs no label from the second.
POSSIBLE, SURE = 0.3, 0.6


def complete(
    labelled: Bees, found: Bees, agreement: Floats, length: float, unknown: Raster
) -> Bees:
    """The labels with the poses that the looks agree on, and the bees where `unknown` is set."""
    rows, spare = labelled.rows, np.ones(len(found), bool)
    gaps = distances(labelled.centre[:, None], found.centre) / length
    open_gaps = np.where(found.score > POSSIBLE, gaps, np.inf)
    while open_gaps.size and open_gaps.min() < 0.3:
        own, other = np.unravel_index(open_gaps.argmin(), gaps.shape)
        if np.isnan(rows[own, 5:9]).all() and agreement[other] > AGREEMENT:
            rows[own, 5:9] = found.rows[other, 5:9]
        open_gaps[own], open_gaps[:, other], spare[other] = np.inf, np.inf, False
    extra = found.rows
    extra[:, 0], extra[:, 9:] = 1, np.nan
    extra[agreement <= AGREEMENT, 5:9] = np.nan
    x, y = found.centre.clip(0, np.array(unknown.shape[::-1]) - 1).astype(int).T
    apart = (gaps.min(0, initial=np.inf) > 0.35) & (unknown[y, x] > 0)
    return Bees.from_rows(np.concatenate([rows, extra[spare & apart & (found.score > SURE)]]))


def guess(predict: Predict, photos: list[Photo]) -> list[Photo]:
    done = []
    for camera, group in groupby(photos, lambda photo: photo.camera):
        own = list(group)
        for batch in [[photo] for photo in own] if camera == sources.CLOSE_UPS else [own]:
            length = data.typical_length(batch)
            step = partial(find.study, length=length, looks=LOOKS)
            results = product.apply(step, predict, (photo.image for photo in batch))
            for photo, result, unknown in zip(
                batch, results, frames.unlabelled(batch), strict=True
            ):
                done.append(replace(photo, bees=complete(photo.bees, *result, length, unknown)))
    return done


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m training.entrance.guesses", description=__doc__)
    parser.add_argument("run", type=Path, help="of bee-pose or bee-pose-wide")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args(argv)
    network = load_network(args.run)
    predict = predictor(network.to("cuda" if torch.cuda.is_available() else "cpu"), ("bees",))
    photos = data.read_photos(args.data) + sources.close_ups(args.data)
    sources.write_guesses(guess(predict, photos), args.out)


if __name__ == "__main__":
    main()
