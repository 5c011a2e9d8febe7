"""Calibration and its renewal, with models that are told what they see."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from beelens.core.geometry import invert
from beelens.core.ports import Frame, Release
from beelens.entrance import calibrate, framing, job, teacher
from beelens.entrance.bees import SURE, Bees
from beelens.entrance.calibration import Calibration
from beelens.entrance.chunk import Chunk
from beelens.native.local import run

SIZE, RATE = (1000, 600), 15


def upright(places, length):
    return Bees.from_ends(np.reshape(places, (-1, 1, 2)) + np.outer([-0.5, 0.5], [0, length]))


class Board:
    """Dark bees that the pose model doubts, and knots that it takes for bees. The teacher knows."""

    size = SIZE

    def __init__(self, hive, time):
        self.hive, (self.length, self.light, count) = hive, hive.at(time)
        x = 100 + np.arange(count) * 130.0
        self.bees = upright(np.column_stack([x, np.full(count, 150 + time * 40 % 90)]), self.length)
        self.knots = upright([(200, 420), (700, 450)], self.length)

    def _seen(self, model, view):
        if model == "ramp":
            return {"corners": np.zeros(8), "score": np.zeros(1)}
        self.hive.runs[model] += 1
        if model == "teacher":
            bees, kinds = replace(self.bees, score=self.bees.score * 0.9), np.ones(len(self.bees))
        else:
            kinds = np.append(np.ones(len(self.bees)), -np.ones(len(self.knots)))
            bees = replace(Bees.join([self.bees, self.knots]), score=0.45 - 0.15 * kinds)
        bees = bees.moved(invert(view.to_picture))
        shown = ((bees.centre > 0) & (bees.centre < view.size)).all(1)
        shown &= (kinds < 0) | (model == "teacher") | (not self.hive.blind)
        features = np.outer(kinds, np.ones(40))
        return {
            "bees": np.nan_to_num(bees.rows[shown]).ravel(),
            "features": features[shown].ravel(),
        }

    async def run(self, model, views):
        return [self._seen(model, view) for view in views]

    async def read(self, view):
        grain = np.random.default_rng(0).uniform(0.4, 1, (*view.size[::-1], 1))
        return np.uint8(grain * np.full(3, self.light))

    def close(self):
        pass


class Hive:
    """Both the host and the video. `at` gives a time's bee length, light and number of bees."""

    concurrency, size, created = 2, SIZE, None

    def __init__(self, at=lambda _: (70, 200, 6), duration=12, blind=False, own=False):
        self.at, self.duration, self.blind, self.own = at, duration, blind, own
        self.runs = {"pose": 0, "teacher": 0}

    def release(self, model):
        return Release("1", with_teacher=not self.own)

    async def frame_at(self, time):
        return Frame(0, time, Board(self, time))

    async def frames(self, start=0):
        for index in range(round(start * RATE), self.duration * RATE):
            yield Frame(index, index / RATE, Board(self, index / RATE))

    def calibration(self):
        async def sample(number):
            return Board(self, number)

        return run(calibrate.calibrate(self, SIZE, sample))

    def chunks(self, **given):
        async def watch():
            return [chunk async for chunk in job.watch(self, self, **given)]

        return run(watch())


def sure_places(calibration, board):
    bees = run(calibration.detect(board))
    return bees.centre[bees.score >= SURE]


def test_calibration_raises_missed_bees_and_lowers_false_ones():
    hive = Hive()
    calibration, board = hive.calibration(), Board(hive, 20)
    assert calibration.length == pytest.approx(70, rel=0.05)
    assert calibration.well_founded
    assert sure_places(calibration, board) == pytest.approx(board.bees.centre)
    assert sure_places(replace(calibration, weights=()), board) == pytest.approx(board.knots.centre)
    assert Calibration.of(json.loads(json.dumps(asdict(calibration)))) == calibration


def test_a_pose_model_that_cannot_see_the_bees_is_not_trusted():
    assert not Hive(blind=True).calibration().trusted


def test_an_empty_board_is_trusted_and_loses_its_false_bees():
    hive = Hive(lambda _: (70, 200, 0))
    calibration = hive.calibration()
    assert calibration.trusted
    assert not calibration.well_founded
    assert len(sure_places(calibration, Board(hive, 20))) == 0


def test_a_users_own_model_gets_the_scale_and_keeps_its_scores():
    calibration = Hive(own=True).calibration()
    assert calibration.length == pytest.approx(70, rel=0.05)
    assert calibration.weights == ()


def test_a_hives_calibration_is_kept_while_it_suits():
    known = Hive().chunks()[-1].calibration
    same, darker = Hive(duration=40), Hive(lambda _: (70, 110, 6))
    assert {chunk.calibration for chunk in same.chunks(known=known)} == {known}
    assert same.runs["teacher"] == 0
    assert darker.chunks(known=known)[0].calibration.signatures != known.signatures


def test_a_new_view_renews_the_scale_and_a_resumed_run_does_the_same():
    hive = Hive(lambda time: (70, 200, 6) if time < 32 else (35, 110, 6), duration=44)
    chunks = hive.chunks()
    assert [round(chunk.length / 35) for chunk in chunks] == [2] * 8 + [1] * 3
    stored = [chunk.to_bytes() for chunk in chunks]
    for done in (7, 8):
        resumed = hive.chunks(after=Chunk.from_bytes(stored[done]))
        assert [chunk.to_bytes() for chunk in resumed] == stored[done + 1 :]


def test_bees_that_come_late_get_their_scale():
    chunks = Hive(lambda time: (30, 200, 6 * (time > 40)), duration=36 + 12).chunks()
    assert chunks[-1].length == pytest.approx(30, rel=0.05)


@pytest.mark.parametrize("picture", [(1, 1), (3, 900), (640, 480), (1281, 719), (4032, 3024)])
@pytest.mark.parametrize("scale", [0.1, 0.61, 1.5])
def test_tiles_share_out_the_picture_and_fit_the_teacher(picture, scale):
    tiles = framing.tiles(picture, scale)
    points = np.random.default_rng(0).random((300, 2)) * picture - 0.5
    assert (np.sum([tile.holds(points) for tile in tiles], 0) == 1).all()
    sides = np.array([tile.view.size for tile in tiles])
    assert sides.max() <= framing.TILE
    assert not (sides % framing.PATCH).any()


def test_a_bee_on_the_border_of_two_tiles_is_found_once():
    board = Board(Hive(), 0)
    border = framing.tiles(SIZE, 0.8)[0].core[1]
    board.bees = upright([border], 70)
    assert run(teacher.detect(board, 0.8)).centre == pytest.approx(border[None])
