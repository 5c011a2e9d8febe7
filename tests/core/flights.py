"""Bees on scripted paths, in a picture of 16 by 12 bee lengths with the entrance along y = 1."""

import random

import numpy as np

from beelens.entrance import tracker
from beelens.entrance.bees import Bees
from beelens.entrance.source import Source
from beelens.entrance.tally import Tally
from beelens.entrance.zones import Layout

LENGTH, SIZE = 40, (640, 480)
DOOR = LENGTH * np.array([(3, 0.5), (13, 0.5), (13, 1.5), (3, 1.5)])


def path(*stops, pollen=0.0, score=0.9):
    """Through stops of (seconds, x, y), facing the way she goes."""
    times, x, y = np.array(stops, float).T

    def pose(time):
        if not times[0] - 1e-9 <= time <= times[-1] + 1e-9:
            return None
        leg = min(times.searchsorted(time, "right"), len(times) - 1)
        way = np.array([x[leg] - x[leg - 1], y[leg] - y[leg - 1] - 1e-9])
        half, centre = way / np.hypot(*way) / 2, [np.interp(time, times, v) for v in (x, y)]
        box = [*(centre - abs(half) - 0.2), *(2 * abs(half) + 0.4)]
        return [score, *LENGTH * np.r_[box, centre + half, centre - half], 0, pollen]

    return pose


def leaves(start, x, **kind):
    return path((start, x, 1), (start + 1, x, 4), (start + 1.3, x + 2, 12), **kind)


def returns(start, x, **kind):
    return path((start, x - 2, 12), (start + 0.3, x, 4), (start + 1.3, x, 1), **kind)


def film(paths, seconds, fps=30, missed=0.0, poses=True, hidden=(0, 0)):
    chance = random.Random(1)
    for index in range(round(seconds * fps)):
        time = index / fps
        rows = [row for bee in paths if (row := bee(time)) and chance.random() >= missed]
        chance.shuffle(rows)
        bees = Bees.from_rows(np.array(rows))
        if not hidden[0] <= time < hidden[1]:
            bees = bees if poses else Bees.from_boxes(bees.box, bees.score)
            yield tracker.Sighting(index, time, bees)


def follow(sightings, length=LENGTH):
    return list(tracker.follow(sightings, SIZE, length))


def tally(chunks, layout=None, started=None):
    counter = Tally(Source("hive.mp4", SIZE, started=started, model="1", sha256="ab"), layout)
    for chunk in chunks:
        counter.add(chunk)
    return counter


def count(paths, seconds, layout=None, **options):
    return tally(follow(film(paths, seconds, **options)), layout or Layout(DOOR)).count()


def passages(traffic):
    return [event.direction for event in traffic.events]
