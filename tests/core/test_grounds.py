"""No count without grounds: a known entrance, time in which bees could be seen, and real bees."""

import cmath
import json
import random
from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest

from beelens.core.errors import InputError
from beelens.entrance import minutes, overlay, thumbnails, visibility, words
from beelens.entrance.calibration import Calibration
from beelens.entrance.chunk import Chunk
from beelens.entrance.formats import summary_json, traffic_csv
from beelens.entrance.ramp import Ramp
from beelens.entrance.report import charts
from beelens.entrance.zones import Layout, beyond
from tests.core.flights import DOOR, LENGTH, SIZE, count, film, follow, leaves, path, returns, tally

TRAFFIC = [(leaves, returns)[n % 3 > 0](1 + n, 4 + n * 4 % 9) for n in range(12)]
VIEW = thumbnails.thumbnail(SIZE)
SCALE, MIDDLE = thumbnails.placement(VIEW)
# Each pixel of a thumbnail, in bee lengths.
Z = (MIDDLE + SCALE * thumbnails.grid(VIEW.size[::-1])) / LENGTH
PLAIN = 180 + Z.real + np.sin(2 * Z.imag)
GRAINED = PLAIN + 22 * np.sin(3 * Z.real) * np.sin(2.5 * Z.imag)
HIVE = np.where((abs(Z.imag - 1) < 0.3) & (abs(Z.real - 8) < 5), 30, GRAINED)


def filmed(scene, paths=TRAFFIC, seconds=16):
    """The chunks, with looks at `scene(time)` and the dark bees on it."""
    looking, sightings = visibility.Looking(), list(film(paths, seconds, 15))
    for sighting in sightings[::3]:
        clear = np.ones(Z.shape)
        for x, y in sighting.bees.centre / LENGTH:
            clear[abs(Z - complex(x, y)) < 0.35] = 0
        grey = scene(sighting.time, lambda board, clear=clear: np.where(clear, board, 40))
        looking.add(sighting.time, np.repeat(grey[..., None], 3, 2).astype(np.uint8), clear)
    return [Chunk.from_bytes(looking.attached(chunk).to_bytes()) for chunk in follow(sightings)]


def on(board):
    return lambda time, bees: bees(board)


@pytest.mark.parametrize(
    "scene",
    [on(HIVE), on(PLAIN), on(GRAINED), on(0 * PLAIN + 128), lambda t, bees: bees(HIVE) / 5],
    ids=["a slot", "plain", "grained", "flat", "dim"],
)
def test_a_plain_or_dim_board_counts(scene):
    traffic = tally(filmed(scene), Layout(DOOR)).count()
    assert (traffic.entered, traffic.left, traffic.hidden) == (8, 4, [])


@pytest.mark.parametrize("board", [HIVE, PLAIN], ids=["a slot", "plain"])
def test_an_empty_board_counts_none(board):
    traffic = tally(filmed(on(board), []), Layout(DOOR)).count()
    assert words.answer(traffic) == "In 16 seconds, 0 bees went in and 0 came out."


SPOILED = {
    "night": (lambda grey: grey / 20, visibility.DARK),
    "fog": (lambda grey: 0.2 * thumbnails.blurred(grey, 1) + 140, visibility.FOGGED),
    "glare": (lambda grey: 0 * grey + 255, visibility.FOGGED),
    "a cloth over the entrance": (
        lambda grey: np.where(Z.imag < 3.5, 150, np.where(abs(Z - 8 - 9j) < 0.4, 0, grey)),
        visibility.BLOCKED,
    ),
}


@pytest.mark.parametrize(("spoil", "reason"), SPOILED.values(), ids=SPOILED)
def test_time_in_which_no_bee_could_be_seen_is_not_observed(spoil, reason):
    chunks = filmed(lambda time, bees: spoil(bees(HIVE)) if 5.5 < time < 10.5 else bees(HIVE))
    traffic = tally(chunks, Layout(DOOR)).count()
    assert traffic.hidden == [(pytest.approx(5.4), pytest.approx(10.6), reason)]
    assert (traffic.entered, traffic.left, round(traffic.minutes[0].seconds)) == (4, 2, 11)
    assert words.advice(traffic)[0] == f"No count for 5 seconds: {words.WHAT_TO_CHANGE[reason]}."
    assert json.loads(summary_json.write(traffic))["unobserved"][0]["reason"] == reason


@pytest.mark.parametrize(
    ("grey", "gap"),
    [
        pytest.param(HIVE / 20, visibility.DARK, id="night"),
        pytest.param(thumbnails.blurred(GRAINED, 0.7), visibility.FOGGED, id="veiled"),
        pytest.param(0 * HIVE + 90, visibility.FOGGED, id="covered"),
    ],
)
def test_a_recording_that_never_clears_has_no_count(grey, gap):
    traffic = tally(filmed(lambda time, bees: grey), Layout(DOOR)).count()
    assert (traffic.entered, traffic.events, traffic.minutes[0].gap) == (None, [], gap)
    assert not visibility.usable(np.repeat(grey[..., None], 3, 2).astype(np.uint8))


def test_a_bee_across_the_lens_hides_nothing_and_a_washed_out_start_is_not_shown():
    chunks = filmed(lambda time, bees: bees(HIVE) * (time != 6) if time > 0.3 else 0 * HIVE + 255)
    traffic = tally(chunks, Layout(DOOR)).count()
    assert (traffic.entered, len(traffic.hidden), round(traffic.picture_time, 1)) == (8, 1, 1.4)


def test_a_camera_that_turns_away_does_not_observe_the_entrance():
    *first, last = filmed(on(HIVE))
    turned = replace(last, drift=np.tile([1, 300j], (len(last.time), 1)))
    (hidden,) = tally([*first, turned], Layout(DOOR)).count().hidden
    assert (round(hidden.start), hidden.reason) == (12, visibility.BLOCKED)


def test_two_short_spells_both_count():
    paths = [returns(5, 9), leaves(9, 5), returns(320, 6)]
    traffic = count(paths, 332, fps=15, hidden=(16, 316))
    assert [minute.entered for minute in traffic.minutes] == [1, None, None, None, None, 1]
    assert words.answer(traffic).startswith("In 32 seconds, 2 bees went in and 1 came out.")


@pytest.mark.parametrize(
    ("shift", "refused"), [((700, 0), True), ((0, -60), True), ((0, -50), False)], ids=str
)
def test_an_entrance_outside_the_picture_is_refused(shift, refused):
    counter = tally(follow(film([], 1)))
    if refused:
        with pytest.raises(InputError, match="outside the picture, which is 640 by 480"):
            counter.count(DOOR + shift)
    else:
        assert counter.count(DOOR + shift).entered == 0


def at_hole(number):
    """In or out of a hole at (8, 6), from any side."""
    places = (8 + 6j + cmath.rect(far, 2.4 * number) for far in (0.2, 2.2, 6))
    stops = [(t, z.real, z.imag) for t, z in zip((0, 1, 1.2), places, strict=True)]
    stops = [(1.2 - t, x, y) for t, x, y in stops[::-1]] if number % 3 else stops
    return path(*((1 + 1.5 * number + t, x, y) for t, x, y in stops))


def test_a_round_hole_is_proposed():
    traffic = tally(follow(film([at_hole(n) for n in range(12)], 20))).count()
    assert (traffic.entered, traffic.left) == (8, 4)
    assert abs(traffic.guess / LENGTH - (8, 6)).max() < 1


def test_tracks_that_break_in_the_open_do_not_move_the_entrance_from_the_edge():
    sightings = (
        replace(s, bees=s.bees[abs(s.bees.centre[:, 1] / LENGTH - 3) > 0.8])
        for s in film(
            [path((n, 3 + n, 0), (n + 3, 3 + n, 4.5), (n + 3.3, 8, 12)) for n in range(1, 11)], 15
        )
    )
    assert tally(follow(sightings)).count().guess[:, 1].max() < 1.2 * LENGTH


def wanderers():
    chance = random.Random(0)
    spots = [(chance.uniform(2, 14), chance.uniform(2, 10)) for _ in range(40)]
    return [path((n / 2, *spots[n]), (n / 2 + 3, *spots[n + 20])) for n in range(1, 20)]


@pytest.mark.parametrize(
    "paths",
    [
        pytest.param(TRAFFIC[:3], id="too few bees"),
        pytest.param(wanderers(), id="lost all over"),
        pytest.param(
            [path((n, 3 + n, 0), (n + 4, 3 + n, 12)) for n in range(1, 10)], id="two edges"
        ),
    ],
)
def test_a_doubtful_entrance_gives_no_count_and_the_option_to_pass(paths):
    traffic = tally(follow(film(paths, 15))).count()
    assert (traffic.entered, traffic.layout.entrance) == (None, None)
    assert traffic.minutes[0].gap == minutes.NO_ENTRANCE
    box = json.loads(summary_json.write(traffic))["entrance_guess"]
    assert f"--entrance {' '.join(map(str, box))}." in words.advice(traffic)[1]


def test_a_dark_hole_with_bees_about_it_is_a_better_guess_than_a_ramp_without():
    board = np.where((abs(Z - 5 - 7j) < 0.6) | (abs(Z - 12 - 3j) < 0.8), 20, PLAIN)
    chunks = filmed(on(board), [path((n, 5.5, 7), (n + 1, 6, 7)) for n in (1, 4)], 8)
    ramp = Ramp(LENGTH * np.array([(2.0, 10), (14, 10), (14, 12), (2, 12)]))
    traffic = tally([replace(chunk, ramp=ramp) for chunk in chunks]).count()
    assert traffic.entered is None
    assert abs(traffic.guess.mean(0) / LENGTH - (5, 7)).max() < 0.5


def test_what_never_moves_is_no_bee_but_a_guard_that_stands_for_a_while_is():
    twig, guard = path((0, 2, 8), (16, 2, 8)), path((0, 14, 3), (12, 14, 3), (16, 14, 5))
    chunks = follow(film([twig, guard, *TRAFFIC], 16, missed=0.1))
    traffic, without = tally(chunks).count(), count([guard, *TRAFFIC], 16)
    assert (traffic.entered, traffic.left, len(traffic.tracks)) == (8, 4, 13)
    for name in ("present", "still"):
        own, true = (getattr(t.minutes[0], name) for t in (traffic, without))
        assert own == pytest.approx(true, abs=0.05)
    places = np.concatenate([traffic.fixtures.removed(chunk).places for chunk in chunks]) / LENGTH
    assert (abs(places - 2 - 8j).min() > 1, abs(places - 14 - 3j).min() < 0.1) == (True, True)
    assert traffic.heat[22:26, 4:8].max() == 0


def test_the_range_covers_bees_lost_short_of_the_entrance():
    lost = [path((n, 3 + n, 12), (n + 0.3, 3 + n, 5), (n + 1, 3 + n, 2.6)) for n in (2, 5, 8)]
    traffic = count([*TRAFFIC, *lost], 15)
    low, high = traffic.range("in")
    assert low <= traffic.entered == 8 < 11 <= high
    assert f"{low} to {high} in" in words.answer(traffic)
    assert json.loads(summary_json.write(traffic))["in_high"] == high
    row = traffic_csv.minutes([traffic]).decode().split()[1].split(",")
    assert tuple(map(int, row[-4:])) == (low, high, *traffic.range("out"))


def test_a_low_frame_rate_widens_the_range_and_is_named():
    slow, fast = (count(TRAFFIC, 15, fps=fps) for fps in (15, 60))
    assert (slow.range("in"), fast.range("in")) == ((7, 11), (7, 9))
    assert (words.advice(slow)[0][:21], words.advice(fast)) == ("At 15 frames a second", [])


def test_the_report_draws_the_entrance_where_the_shown_frame_has_it():
    traffic = count(TRAFFIC, 15)
    drawing = overlay.of_traffic(traffic, np.array([[1, 0, 10], [0, 1, -20.0]]))
    outline = np.array(drawing.strokes[-1].points)
    assert abs(beyond(DOOR, outline @ (1, 1j) + 10 - 20j)).max() < 0.1
    svg = ElementTree.fromstring(charts.frame(traffic, b"jpeg", drawing))
    assert svg.find(".//image").get("href") == "data:image/jpeg;base64,anBlZw=="
    assert len(svg.findall(".//polyline")) == 2 * len(TRAFFIC) + 1


def test_bees_that_keep_being_lost_at_the_entrance_give_no_count():
    glimpses = [path((n, 4 + n * 4 % 9, 1.6), (n + 0.3, 4 + n * 4 % 9, 1.7)) for n in range(1, 14)]
    traffic = count([returns(3, 12), *glimpses], 15)
    assert (traffic.entered, traffic.events, traffic.minutes[0].gap) == (None, [], minutes.LOST)
    assert count([*TRAFFIC, *glimpses], 15).entered is not None


def test_where_the_two_models_disagree_there_is_no_count():
    doubted = Calibration("", LENGTH, (), 20, False, ())
    *first, last = filmed(on(HIVE))
    traffic = tally([*(replace(c, calibration=doubted) for c in first), last], Layout(DOOR)).count()
    assert (traffic.entered, traffic.hidden[0].reason) == (2, visibility.UNRECOGNISED)


def test_a_shadow_that_is_only_now_and_then_taken_for_a_bee_has_no_track():
    way = [(1 + n / 3, 2 + n, 8) for n in range(8)]
    shadow = [
        path((a[0] + 0.01, *a[1:]), b, score=0.35 if n % 3 else 0.6)
        for n, (a, b) in enumerate(pairwise(way))
    ]
    assert len(count([*shadow, returns(1, 12)], 4).tracks) == 1
