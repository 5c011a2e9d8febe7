"""`beelens entrance` gives one film's count, however the film was cut and saved."""

import csv
import json

import numpy as np
import pytest

from beelens import api
from beelens.cli import main
from parity.videos import Saving
from tests.core import flights
from training.entrance import drawn, pasting

FPS, SECONDS = 15, 4
# Without loss, so that every copy has the same pixels.
EXACT = Saving(options={"crf": "0", "qmin": "0", "preset": "ultrafast"})


@pytest.fixture(scope="module")
def film():
    """One bee comes out, and one goes in."""
    board, _ = drawn.board(0, 0, flights.LENGTH, flights.SIZE[::-1])
    sprite, images = drawn.bee(np.random.default_rng(0)), []
    for sighting in flights.film([flights.leaves(0.5, 4), flights.returns(1.5, 8)], SECONDS, FPS):
        images.append(board.copy())
        for centre, heading in zip(sighting.bees.centre, sighting.bees.heading, strict=True):
            placement = pasting.Placement(centre, np.radians(heading - 90), 56)
            pasting.paste(images[-1], sprite, placement)
    return images


def passages(folder, *options):
    (x, y), (width, height) = flights.DOOR.min(0), np.ptp(flights.DOOR, axis=0)
    given = [folder, "--out", folder / "out", "--entrance", x, y, width, height, *options]
    assert main(["entrance", *map(str, given)]) == 0
    with (folder / "out/events.csv").open(encoding="utf-8") as file:
        return [(row["direction"], float(row["time"])) for row in csv.DictReader(file)]


@pytest.fixture(scope="module")
def plain(film, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    EXACT.save(folder / "hive.mp4", film, FPS)
    found = passages(folder)
    assert [way for way, _ in found] == ["out", "in"]
    return found


def test_clips_are_one_recording_with_the_passages_at_their_cuts(film, plain, tmp_path):
    for second in range(SECONDS):
        EXACT.save(tmp_path / f"2026-06-01_12-00-0{second}.mp4", film[FPS * second :][:FPS], FPS)
    assert passages(tmp_path) == plain
    summary = json.loads((tmp_path / "out/summary.json").read_bytes())
    assert summary["started"] == "2026-06-01T12:00:00"


def test_repeated_frames_give_the_plain_count(film, plain, tmp_path, capsys):
    EXACT.save(tmp_path / "hive.mp4", (image for image in film for _ in range(4)), 4 * FPS)
    assert passages(tmp_path) == [(way, pytest.approx(time, abs=0.1)) for way, time in plain]
    assert "75% of its frames repeat" in capsys.readouterr().out


def test_a_raw_stream_in_a_folder_is_counted_at_the_given_rate(film, plain, tmp_path, capsys):
    EXACT.save(tmp_path / "hive.h264", film, 50)
    assert passages(tmp_path, "--fps", FPS) == plain
    assert "15 frames a second that you gave" in capsys.readouterr().out


def test_each_hive_has_its_days_whatever_their_folders_are_called(film, tmp_path):
    names = "a/videos/2026-06-01/x.mp4", "a/videos/2026-06-02/x.mp4", "b/videos/2026-06-01/x.mp4"
    for number, name in enumerate(names):
        (tmp_path / name).parent.mkdir(parents=True)
        EXACT.save(tmp_path / name, film[20 + number :][:3], FPS)
    assert list(api.survey_entrance(tmp_path, tmp_path / "out").hives.values()) == ["a", "a", "b"]
