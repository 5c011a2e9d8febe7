"""Recordings and sightings without pictures. A bee is 20 px long."""

from datetime import datetime

import numpy as np

from beelens.flowers.analysis import Scan, analyse
from beelens.flowers.cameras import Camera, Flower
from beelens.flowers.recordings import Recording
from beelens.flowers.sightings import LOOK_SIZE, Part, Sightings
from beelens.media.clock import EPOCH

NOON = (datetime(2025, 5, 1, 12) - EPOCH).total_seconds()


def square(name, x, y, half=40):
    return Flower(
        name, [(x + a * half, y + b * half) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    )


CAMERA = Camera("cam", [square("A", 100, 100), square("B", 200, 100), square("C", 500, 300)])


def bee(frames, x=100, y=100, score=0.95, look=0):
    return [(frame, score, x, y, look) for frame in frames]


def scan(seen=(), frames=100, seconds=1, start=NOON, unread=(), file=None):
    """`seconds` is the interval, every frame's time, or None for a video."""
    steps = np.arange(frames) * seconds if np.isscalar(seconds) else seconds
    stamps = None if seconds is None else [start + float(step) for step in steps]
    count = len(stamps) if stamps else frames
    files = [f"{n}.jpg" for n in range(count)] if stamps else [file or "film.avi"]
    rows = [
        Sightings.of(frame, np.array([[score, x, y, 20, 12]]), 5 * np.eye(LOOK_SIZE)[[look]])
        for frame, score, x, y, look in sorted(seen, key=lambda one: (one[0], -one[1]))
    ]
    part = Part(0, count, Sightings.join(rows), dict.fromkeys(unread, "it is damaged"), 20)
    return Scan(
        Recording("day", "cam", "cam", files, stamps, frames=count, size=(640, 360)), [part]
    )


def analysed(seen=(), camera=CAMERA, **options):
    return analyse(scan(seen, **options), camera)


def spans(analysis):
    return [(visit.flower, visit.first, visit.last) for visit in analysis.counted]
