import cmath
from dataclasses import replace

import numpy as np
import pytest

from beelens.core.errors import InputError
from beelens.entrance import drift, thumbnails
from beelens.entrance.bees import Bees
from beelens.entrance.chunk import Chunk
from beelens.entrance.tracker import Sighting, Tracker
from tests.core.flights import LENGTH, SIZE, film, follow, leaves, path, returns


def ends(chunks):
    """Each track's first and last place, in whole bee lengths."""
    tracks = {}
    for chunk in chunks:
        for track, place in zip(chunk.track, chunk.places / LENGTH, strict=True):
            tracks.setdefault(track, []).append((round(place.real), round(place.imag)))
    return sorted((places[0], places[-1]) for places in tracks.values())


STANDING = path((0, 8, 6), (9, 8, 6))
CASES = {
    "walkers cross": (
        [path((0, 2, 2), (4, 10, 10)), path((0, 10, 2), (4, 2, 10))],
        [((2, 2), (10, 10)), ((10, 2), (2, 10))],
    ),
    "fliers cross": (
        [path((1, 1, 3), (1.3, 15, 9)), path((1, 1, 9), (1.3, 15, 3))],
        [((1, 3), (15, 9)), ((1, 9), (15, 3))],
    ),
    "one flies over one that stands": (
        [STANDING, path((3.8, 0, 6), (4.2, 16, 6))],
        [((0, 6), (16, 6)), ((8, 6), (8, 6))],
    ),
    "a take-off": ([path((0, 8, 3), (2, 8, 3), (2.1, 9, 5), (2.2, 12, 11))], [((8, 3), (12, 11))]),
    "hidden across two chunks": (
        [path((0, 5, 5), (3.7, 5, 5)), path((4.4, 5, 5), (8, 5, 5))],
        [((5, 5), (5, 5))],
    ),
    "a box for one frame": ([STANDING, path((2, 3, 3), (2.01, 3, 3))], [((8, 6), (8, 6))]),
    "a doubtful screw": ([path((0, 3, 3), (9, 3, 3), score=0.25)], []),
    "a bee that is doubtful for a while": (
        [path((0, 3, 3), (2, 5, 3)), path((2.01, 5, 3), (5, 8, 3), score=0.25)],
        [((3, 3), (8, 3))],
    ),
}


@pytest.mark.parametrize("poses", [True, False], ids=["poses", "boxes"])
@pytest.mark.parametrize(("paths", "expected"), CASES.values(), ids=CASES)
def test_each_bee_is_one_track(paths, expected, poses):
    assert ends(follow(film(paths, 9, poses=poses))) == expected


def test_headings_tell_apart_bees_that_boxes_cannot():
    # Two stand head to tail, are hidden, and have sidestepped past each other when next seen.
    def beside(x, way, start):
        return path((start, x, 6), (start + 2, x, 6 + way * 0.01))

    paths = [beside(5.4, 1, 0), beside(5.6, -1, 0), beside(5.6, 1, 2.3), beside(5.4, -1, 2.3)]
    assert ends(follow(film(paths, 5))) == [((5, 6), (6, 6)), ((6, 6), (5, 6))]
    assert ends(follow(film(paths, 5, poses=False))) == [((5, 6), (5, 6)), ((6, 6), (6, 6))]


def test_a_bee_whose_head_is_taken_for_her_tail_in_every_other_frame_is_one_bee():
    def flipped(sighting):
        bees = sighting.bees
        return replace(sighting, bees=replace(bees, head=bees.stinger, stinger=bees.head))

    frames = film([path((0, 2, 5), (2, 12, 5))], 2, fps=15)
    assert len(ends(follow(flipped(s) if s.index % 2 else s for s in frames))) == 1


def test_missed_frames_are_filled_in_on_her_way():
    (chunk,) = follow(film([path((0, 2, 5), (3, 8, 5))], 3, missed=0.2))
    assert 5 < (~chunk.seen).sum() < 30
    assert (np.diff(chunk.frame) == 1).all()
    assert abs(chunk.places / LENGTH - (2 + 2 * chunk.time[chunk.frame] + 5j)).max() < 0.01


BUSY = [
    STANDING,
    *(bee(n * 0.9, 4 + n * 5 % 9) for n in range(14) for bee in [(leaves, returns)[n % 2]]),
]


def test_a_run_that_resumes_from_a_stored_chunk_gives_the_same_tracks():
    sightings = list(film(BUSY, 15, missed=0.1))
    whole = [chunk.to_bytes() for chunk in follow(sightings)]
    last = Chunk.from_bytes(whole[1])
    tracker = Tracker(SIZE, LENGTH, 0.4, last)
    rest = [chunk for s in sightings if s.time > last.end for chunk in tracker.add(s)]
    assert [chunk.to_bytes() for chunk in [*rest, *tracker.finish()]] == whole[2:]
    assert len(whole) == 4


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b[:3], lambda b: b"\7" + b[1:]])
def test_a_damaged_or_newer_chunk_is_refused(damage):
    with pytest.raises(InputError):
        Chunk.from_bytes(damage(follow(film(BUSY, 2))[0].to_bytes()))


def test_tracks_are_followed_in_steady_pixels():
    def jolted(sighting):
        shift = 90 * (sighting.index % 2)
        moved = sighting.bees.moved(np.array([[1.0, 0, -shift], [0, 1, 0]]))
        return replace(sighting, bees=moved, drift=(1, shift))

    assert ends(follow(map(jolted, film([STANDING], 5)))) == [((8, 6), (8, 6))]


def board(view, turn, shift, light=1.0):
    """A thumbnail of a blotchy board, whose pixel z shows the board at turn z + shift."""
    y, x = np.indices(view.size[::-1])
    (a, _, left), (_, d, top) = view.to_picture
    z = turn * (a * x + left + 1j * (d * y + top)) + shift
    waves = [np.sin((z * cmath.rect(0.01 + 0.005 * n, 2.4 * n)).real + n * n) for n in range(20)]
    return (
        np.repeat((light * (120 + 9 * sum(waves)))[..., None], 3, 2).clip(0, 255).astype(np.uint8)
    )


def steadied(cameras):
    view, none = thumbnails.thumbnail(SIZE), Bees.join([])
    steadier = drift.Steadier(view)
    for n, camera in enumerate(cameras):
        yield from steadier.add(Sighting(n, n / 6, none), board(view, *camera), none)


def test_a_drifting_camera_is_followed_far_from_its_first_view():
    cameras = [
        (cmath.rect(1 + n / 300, n / 200), complex(9 * n, 20 * np.sin(n / 2))) for n in range(30)
    ]
    for (turn, shift), sighting in zip(cameras, steadied(cameras), strict=True):
        a, b = sighting.drift
        assert abs((a - turn) * complex(320, 240) + b - shift) < LENGTH / 8


def test_a_shadow_that_crosses_a_plain_board_is_not_followed():
    view, none = thumbnails.thumbnail(SIZE), Bees.join([])
    steadier = drift.Steadier(view)
    for n in range(20):
        plain = np.full((*view.size[::-1], 3), 200, np.uint8)
        plain[20:26, 10 + n : 14 + n] = 40
        assert steadier.add(Sighting(n, n / 6, none), plain, none)[0].drift == (1, 0)


def test_a_fixed_camera_does_not_move_with_the_light():
    assert {s.drift for s in steadied((1, 0, light) for light in (1, 0.6, 9, 1, 0))} == {(1, 0)}
