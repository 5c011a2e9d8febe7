"""`beelens flowers` with the shipped detector, on drawn meadows."""

import csv
import shutil
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from beelens.api import Method, find_visits
from beelens.cli import main
from beelens.flowers import edits
from beelens.flowers.analysis import analyse
from beelens.flowers.cameras import Camera
from beelens.flowers.formats import flowers_csv
from bench.flowers import real
from parity.videos import GOOD, cut_off
from training.flowers.sequences import TrueVisit, sample

VISITS = [TrueVisit(0, 3, 9), TrueVisit(1, 14, 30, hidden=range(18, 27)), TrueVisit(3, 36, 44)]
EXPECTED = [("F0", 3, 9), ("F1", 14, 30), ("F3", 36, 44)]


@pytest.fixture(scope="module")
def meadow(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    flowers = sample(folder / "east", 50, VISITS)
    (folder / "flowers.csv").write_bytes(flowers_csv.write([Camera("", flowers)]))
    return folder


def table(out, name):
    with (out / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def spans(out):
    rows = table(out, "visits.csv")
    return [(row["flower"], int(row["first_frame"]), int(row["last_frame"])) for row in rows]


def flowers(meadow, path, out, *options):
    return main(
        ["flowers", *map(str, [path, "--out", out, "--flowers", meadow / "flowers.csv", *options])]
    )


def test_a_folder_gives_visits_and_names_its_bad_frames(meadow, tmp_path, capsys):
    folder, out = shutil.copytree(meadow / "east", tmp_path / "east"), tmp_path / "out"
    paths = sorted(folder.iterdir())
    Image.open(paths[0]).resize((200, 100)).save(paths[0])
    paths[6].write_bytes(paths[6].read_bytes()[:900])
    Image.new("RGB", Image.open(paths[48]).size).save(paths[48])
    assert flowers(meadow, folder, out) == 1
    assert spans(out) == EXPECTED
    complaints = capsys.readouterr().err
    assert [path in complaints for path in map(str, (paths[0], paths[6], paths[48]))] == [
        True,
        True,
        False,
    ]
    assert [row["file"] for row in table(out, "unobserved.csv")] == [
        paths[n].name for n in (0, 6, 48)
    ]
    visit, bee = table(out, "visits.csv")[0], table(out, "bees.csv")[0]
    assert (visit["arrival"], visit["duration_s"]) == ("2025-05-01T11:58:03", "7")
    assert list(bee)[:7] == ["file", "frame", "score", "x", "y", "w", "h"]
    assert bee["file"] == paths[int(bee["frame"])].name
    hours = [(row["visits"], float(row["observed_minutes"])) for row in table(out, "hours.csv")]
    assert hours == [(count, round(47 / 60, 3)) for count in "1101"]
    assert (out / "map-east.svg").stat().st_size > 5000


def test_exif_times_order_frames_whose_counter_rolled_over(meadow, tmp_path):
    (folder := tmp_path / "card").mkdir()
    for index, path in enumerate(sorted((meadow / "east").iterdir())):
        exif = Image.Exif()
        exif.get_ifd(0x8769)[0x9003] = f"2024:06:02 09:{index // 30:02}:{2 * index % 60:02}"
        exif[0x0112] = 6
        turned = Image.open(path).transpose(Image.Transpose.ROTATE_90)
        turned.save(folder / f"IMG_{(9990 + index) % 10000:04}.JPG", exif=exif, quality=95)
    assert flowers(meadow, folder, tmp_path / "out", "--hidden", 20) == 0
    assert spans(tmp_path / "out") == EXPECTED
    assert table(tmp_path / "out", "visits.csv")[0]["arrival"] == "2024-06-02T09:00:06"


@pytest.mark.parametrize("name", ["plain.mp4", "mjpeg.avi"])
def test_a_video_gets_its_times_afterwards(meadow, tmp_path, capsys, name):
    frames = [np.asarray(Image.open(path)) for path in sorted((meadow / "east").iterdir())]
    video, out = GOOD[name].save(tmp_path / name, frames), tmp_path / "out"
    assert flowers(meadow, video, out) == 0
    assert spans(out) == EXPECTED
    assert {row["duration_s"] for row in table(out, "visits.csv")} == {""}
    assert "--interval" in capsys.readouterr().out
    assert flowers(meadow, video, out, "--interval", 1.5, "--start", "2025-05-01T11:00") == 0
    assert "Skipped" in capsys.readouterr().out
    assert table(out, "visits.csv")[1]["arrival"] == "2025-05-01T11:00:21"
    assert flowers(meadow, cut_off(video), out) == 1
    assert "cut short" in capsys.readouterr().err
    assert spans(out)[0] == EXPECTED[0]


@pytest.mark.parametrize(("frames", "first", "last"), [(75, 8, 69), (330, 240, 330 - 25)])
def test_a_bee_that_sits_still_for_a_minute_is_kept(tmp_path, frames, first, last):
    sample(tmp_path / "east", frames, [TrueVisit(2, first, last, still=True)], length=20)
    [analysis] = find_visits(tmp_path / "east", tmp_path / "out").recordings
    assert [(v.first, v.last, len(v.seen)) for v in analysis.counted] == [
        (first, last, last - first + 1)
    ]


def test_large_bees_are_found_without_being_told(meadow, tmp_path):
    (folder := tmp_path / "near").mkdir()
    for path in sorted((meadow / "east").iterdir())[:20]:
        Image.open(path).resize((1536, 864)).save(folder / path.name)
    [analysis] = find_visits(folder, tmp_path / "out").recordings
    assert analysis.scan.bee_size == pytest.approx(4 * 22, rel=0.25)
    assert [(visit.first, visit.last) for visit in analysis.counted] == [(3, 9), (14, 17)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--interval", "0"], "interval"),
        (["--start", "soon"], "start"),
        (["--bee-size", "nan"], "size"),
        (["--flowers", "absent.csv"], "absent.csv"),
        (["--model", "absent"], "not a release"),
    ],
)
def test_bad_options_are_refused_before_any_work(meadow, tmp_path, capsys, options, cause):
    assert main(["flowers", str(meadow), "--out", str(tmp_path / "out"), *options]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_recording_that_fails_does_not_stop_the_others(meadow, tmp_path):
    (tmp_path / "empty.mp4").touch()
    study = find_visits([tmp_path / "empty.mp4", meadow / "east"], tmp_path / "out")
    assert list(study.problems.values()) == ["the file is empty"]
    assert len(study.recordings[0].counted) == 3


def test_real_bees_on_aconite(data, tmp_path):
    result = real.measure(data, tmp_path, "as it is", Method())
    assert min(result["recall"], result["precision"]) >= 0.9


def test_confirming_the_visits_of_aconite_changes_only_their_status(data, tmp_path):
    [before] = find_visits(data / "evaluate/flowers/aconite", tmp_path).recordings
    after = analyse(before.scan, before.camera, edits.decide(before, before.visits, "confirmed"))
    assert len(before.visits) == 6
    assert [(v.first, v.last, v.seen, v.status) for v in after.visits] == [
        (v.first, v.last, v.seen, "confirmed") for v in before.visits
    ]


@pytest.mark.parametrize("kind", ["card folders", "chapters"])
def test_cuts_and_copies_change_no_visit(meadow, tmp_path, capsys, kind):
    """Each cut falls within a visit."""
    paths, folder = sorted((meadow / "east").iterdir()), tmp_path / "east"
    for number, (first, stop) in enumerate(pairwise((0, 6, 20, 50)), 1):
        if kind == "chapters":
            folder.mkdir(exist_ok=True)
            frames = (np.asarray(Image.open(path)) for path in paths[first:stop])
            last = GOOD["plain.mp4"].save(folder / f"GX0{number}0042.MP4", frames)
        else:
            (card := folder / f"DCIM/10{number}MEDIA").mkdir(parents=True)
            *_, last = (shutil.copy(path, card) for path in paths[first:stop])
    (folder / "backup").mkdir()
    shutil.copy(last, folder / "backup" / ("a copy of " + Path(last).name))
    assert flowers(meadow, folder, tmp_path / "out", "--interval", 1) == 0
    assert spans(tmp_path / "out") == EXPECTED
    [recording] = table(tmp_path / "out", "recordings.csv")
    assert (recording["camera"], recording["observed_frames"]) == ("east", "50")
    assert "counts once" in "".join(capsys.readouterr())
