"""Long synthesised time-lapse sequences, a frame a second, with their true visits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from numpy.random import Generator
from PIL import Image

from beelens.flowers.cameras import Flower
from training.flowers.meadow import Meadow, Shown, Weather
from training.flowers.sprites import Placed, one_of
from training.flowers.stock import Sources, Stock
from training.raster import Raster, Shape, log_uniform

START = datetime(2025, 5, 1, 11, 58)
# A bright day with a breeze and passing clouds.
BREEZE = Weather(wind=1.5, gust_size=70, sway=2.5, shake=1, exposure=0.12, cloudiness=0.3)
# In lengths of a bee.
FLOWER_SIZE = 3.2
# Frames between two visits to one flower, at the least.
REST = 20


@dataclass(frozen=True)
class TrueVisit:
    flower: int
    first: int
    last: int
    # The frames in which the bee is inside the flower.
    hidden: range = range(0)
    # Whether it does not move at all.
    still: bool = False


def schedule(rng: Generator, frames: int, flowers: int) -> list[TrueVisit]:
    """A third of the longer visits have a hidden spell, and a few bees sit still for a minute."""
    visits = []
    for flower in range(flowers):
        first = int(rng.integers(3, 90))
        while True:
            still = rng.random() < 0.06
            length = 62 if still else int(log_uniform(rng, 2, 30))
            hidden = range(0)
            if length >= 6 and not still and rng.random() < 0.5:
                spell = int(rng.integers(2, min(length - 3, 12)))
                begin = first + int(rng.integers(2, length - spell - 1))
                hidden = range(begin, begin + spell)
            if first + length >= frames - 2:
                break
            visits.append(TrueVisit(flower, first, first + length - 1, hidden, still))
            first += length + REST + int(rng.exponential(70))
    return sorted(visits, key=lambda visit: visit.first)


class Sequence:
    def __init__(
        self,
        rng: Generator,
        stock: Stock,
        shape: Shape,
        length: float,
        weather: Weather = BREEZE,
        ground: Raster | None = None,
    ) -> None:
        """Bees are `length` px long. Without a `ground`, four flowers are planted for them."""
        self.rng, self.stock, self.length = rng, stock, length
        self.meadow = Meadow(rng, stock, shape, weather, ground)
        spots = np.array([(0.2, 0.3), (0.45, 0.7), (0.62, 0.3), (0.83, 0.68)]) * shape[1::-1]
        self.targets = [
            Placed(one_of(rng, stock.flowers), x, y, FLOWER_SIZE * length, rng.uniform(0, 6))
            for x, y in (spots.tolist() if ground is None else [])
        ]
        # The camera was aimed so that nothing hangs over its flowers.
        self.meadow.low += self.meadow.high + self.targets
        self.meadow.high = []

    @property
    def flowers(self) -> list[Flower]:
        angles = np.linspace(0, 2 * np.pi, 9)[:-1]
        ring = np.column_stack([np.cos(angles), np.sin(angles)]) * 0.6 * FLOWER_SIZE * self.length
        return [
            Flower(f"F{number}", (ring + np.array([target.x, target.y])).round(1).tolist())
            for number, target in enumerate(self.targets)
        ]

    def _bee(self, x: float, y: float) -> Placed:
        rng = self.rng
        light, length = log_uniform(rng, 0.8, 1.4), self.length * rng.uniform(0.85, 1.2)
        return Placed(
            one_of(rng, self.stock.bees), x, y, length, rng.uniform(0, 7), tint=(light,) * 3
        )

    def _flying(self, bee: Placed, lengths: float) -> tuple[Placed, float]:
        x, y = self.length * lengths * np.cos(bee.angle), self.length * lengths * np.sin(bee.angle)
        smear = bee.length * self.rng.uniform(0, 0.3)
        return replace(bee, x=bee.x + x, y=bee.y + y, smear=smear), 1.5

    def _cast(self, frames: int, visits: list[TrueVisit]) -> list[list[tuple[Placed, float]]]:
        rng, (height, width) = self.rng, self.meadow.shape
        cast: list[list[tuple[Placed, float]]] = [[] for _ in range(frames + 1)]
        for visit in visits:
            target = self.targets[visit.flower]
            bee = self._bee(target.x, target.y)
            for frame in range(visit.first, visit.last + 1):
                if frame == visit.first or not visit.still:
                    x, y = rng.normal(0, 0.3 * self.length, 2) + 0.4 * np.array(
                        [bee.x - target.x, bee.y - target.y]
                    )
                    bee = replace(
                        bee, x=target.x + x, y=target.y + y, angle=bee.angle + rng.normal()
                    )
                cast[frame] += [(bee, 0.1)] * (frame not in visit.hidden)
            for frame in (visit.first - 1, visit.last + 1):
                cast[frame] += [self._flying(bee, rng.uniform(3.5, 7))] * (rng.random() < 0.3)
        for frame in rng.integers(frames, size=len(visits) // 2).tolist():
            bee = self._bee(*rng.uniform(0, (width, height)).tolist())
            cast[frame].append(self._flying(bee, 0))
            cast[frame + 1] += [self._flying(bee, rng.uniform(4, 12))] * (rng.random() < 0.4)
        return cast[:frames]

    def frames(self, count: int, visits: list[TrueVisit]) -> Iterator[tuple[Raster, list[Shown]]]:
        """With visits come half as many fly-bys."""
        return (self.meadow.frame(self.rng, bees) for bees in self._cast(count, visits))

    def write(self, folder: Path, count: int, visits: list[TrueVisit]) -> list[list[Shown]]:
        """As JPEGs that are named by their time. Gives each frame's bees."""
        folder.mkdir(parents=True, exist_ok=True)
        truth = []
        for index, (frame, shown) in enumerate(self.frames(count, visits)):
            name = f"{START + timedelta(seconds=index):%Y%m%d_%H%M%S}.jpg"
            Image.fromarray(frame).save(folder / name, quality=88)
            truth.append(shown)
        return truth


def sample(folder: Path, frames: int, visits: list[TrueVisit], length: float = 24) -> list[Flower]:
    """A small, calm sequence of drawn things alone, for tests. Gives its flowers."""
    rng, calm = np.random.default_rng(4), Weather(0.6, 70, 1, 0.5, 0.05, 0.1)
    sequence = Sequence(
        rng, Stock.make(rng, Sources(), 24), (round(9 * length), round(16 * length)), length, calm
    )
    sequence.write(folder, frames, visits)
    return sequence.flowers
