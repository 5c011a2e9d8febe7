"""What a second run, a second job and the user's edits do to a folder of results."""

import csv
import json
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from beelens.api import measure_wings
from beelens.cli import main
from beelens.wings.formats import wings_csv
from training.entrance import drawn
from training.wings import samples

BOXES = "".join(f"{frame},-1,{frame},50,40,40,0.9\n" for frame in range(1, 60))


@pytest.fixture(scope="module")
def scans(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scans")
    for seed, name in enumerate(["2024/hive1.jpg", "2025/hive1.jpg", "M54.JPG"]):
        (folder / name).parent.mkdir(exist_ok=True)
        Image.fromarray(samples.sheet(10 if seed == 2 else 3, 1200, seed=seed)[0]).save(
            folder / name
        )
    return folder


@pytest.fixture
def here(scans, tmp_path, monkeypatch):
    shutil.copytree(scans, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def beelens(command, code=0):
    assert main(command.split()) == code


def rows(path="r/wings.csv"):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))


def save(edited, path="r/wings.csv"):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, edited[0], delimiter=";")
        writer.writeheader()
        writer.writerows(edited)


def sizes(out="r"):
    return {row["colony"]: int(row["wings"]) for row in rows(f"{out}/colonies.csv")}


def shown(out="r"):
    paths = (path.relative_to(out).as_posix() for path in Path(out).rglob("*") if path.is_file())
    return sorted(path for path in paths if "/." not in f"/{path}")


def test_edits_and_added_columns_outlast_later_runs(here):
    def decisions():
        own = (row for row in rows() if row["file"] == "hive1.jpg" and row["Queen (year)"])
        return [(r["colony"], r["verdict"], r["used"], r["Queen (year)"]) for r in own]

    beelens("wings 2024 --out r")
    edited = [
        row | {"Queen (year)": text} for row, text in zip(rows(), ["a", "-3", "=b"], strict=True)
    ]
    edited[0]["verdict"], edited[1]["colony"] = "excluded", "Split"
    edited[2]["x1"] = moved = str(round(float(edited[2]["x1"])) + 3)
    save(edited[::-1])
    # A namesake joins it, it is left out, and it comes back under its table.
    for inputs in ("2024 2025", "2025", "2025 2024", "r/wings.csv 2024 2025", "2024 2025"):
        beelens(f"wings {inputs} --out r")
        if "2024" in inputs:
            assert decisions() == [
                ("2024/hive1", "excluded", "no", "a"),
                ("Split", "", "yes", "-3"),
                ("2024/hive1", "", "yes", "'=b"),
            ], inputs
            assert sizes() == {"2024/hive1": 2, "Split": 1, "2025/hive1": 3}
            assert (rows()[2]["x1"], rows()[2]["corrected"]) == (moved, "yes")
    save([row | {"verdict": ""} for row in rows()])
    for inputs in ("2024 --colony All", "2024"):
        beelens(f"wings {inputs} --out r")
        assert {row["used"] for row in rows()} == {"yes"}
        assert sizes() == ({"All": 3} if "All" in inputs else {"hive1": 3})


def test_a_table_with_a_typing_mistake_is_not_overwritten(here, capsys):
    beelens("wings 2024 --out r")
    save([row | {"verdict": "exclued"} for row in rows()])
    before = Path("r/wings.csv").read_bytes()
    beelens("wings 2024 --out r", code=2)
    assert "wings.csv: line 2 has the verdict" in capsys.readouterr().err
    assert Path("r/wings.csv").read_bytes() == before


@pytest.mark.parametrize("first", ["2024 2025", "2024"])
def test_rows_find_their_own_picture_among_namesakes(here, first):
    beelens(f"wings {first} --export tps --out r")
    for inputs in (
        "r/wings.csv 2024 2025",
        "r/wings.csv 2025",
        "r/wings.tps r/wings.csv 2025 2024",
    ):
        beelens(f"wings {inputs} --out s")
        assert sorted(sizes("s").values()) == [3, 3], inputs


def test_a_tps_finds_its_picture_in_any_case_and_survives_wings_csv(here):
    beelens("wings M54.JPG --export tps --out r")
    text = Path("r/wings.tps").read_text().replace("M54.JPG", "M54.jpg\nSCALE=0.0211")
    Path("M54.tps").write_text(text)
    beelens("wings M54.tps M54.JPG --out s")
    assert (sizes("s"), bool(rows("s/wings.csv")[0]["y1"])) == ({"M54.tps": 10}, True)
    made = []
    for table in ("M54.tps", "t/wings.csv"):
        beelens(f"wings {table} --export tps --out t")
        made.append(
            [Path("t", name).read_bytes() for name in ("wings.tps", "colonies.csv", "wings.csv")]
        )
    assert made[0] == made[1]
    assert made[0][0].count(b"SCALE=0.0211") == 10
    assert rows("t/colonies.csv")[0]["lineage"] == rows("r/colonies.csv")[0]["lineage"]


def test_fewer_inputs_leave_no_stale_file_and_the_users_own_stay(here):
    beelens("wings 2024 M54.JPG --export tps --export identifly --export dw-png --out r")
    Path("r/reports/mine.txt").touch()
    Path("r/identifly.csv").write_text("edited")
    beelens("wings 2024 --out r")
    assert shown() == [
        "colonies.csv",
        "identifly.csv",
        "reports/hive1.html",
        "reports/mine.txt",
        "wings.csv",
    ]


def test_two_jobs_share_the_default_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    for seed in range(3):
        Image.fromarray(drawn.board(seed, 2, 70, (200, 300))[0]).save(f"in/{seed}.png")
    beelens("entrance in")
    bees = Path("beelens-results/bees.csv").read_bytes()
    for _ in range(2):
        beelens("flowers in --bee-size 70")
        assert "this run's is bees-flowers.csv" in capsys.readouterr().out
    assert Path("beelens-results/bees.csv").read_bytes() == bees
    beelens("entrance in/1.png")
    assert "1 of 1 files" in capsys.readouterr().out
    assert os.listdir("beelens-results/files") == ["1.png"]  # noqa: PTH208
    assert {"bees-flowers.csv", "visits.csv", "pictures.csv"} < {*shown("beelens-results")}


def test_no_input_is_changed(here):
    beelens("wings 2024 --export tps --out r")
    Path("r/tracks.txt").write_text(BOXES)
    Path("r/zones.json").write_text(json.dumps({"entrance": [[0, 0], [9, 0], [9, 9], [0, 9]]}))
    inputs = {
        path: path.read_bytes()
        for path in map(Path, ["r/wings.tps", "r/tracks.txt", "r/zones.json"])
    }
    beelens("wings r/wings.tps --export tps --out r")
    beelens("wings 2025 --out r")
    beelens("entrance --detections r/tracks.txt --fps 25 --zones r/zones.json --out r")
    assert {path: path.read_bytes() for path in inputs} == inputs
    assert {"tracks-new.txt", "zones-new.json"} < {*shown()}


@pytest.fixture(scope="module")
def plain(scans, tmp_path_factory):
    """The scans with a copy of one, a folder for what has been measured, and their wings.csv."""
    folder = shutil.copytree(scans, tmp_path_factory.mktemp("plain") / "in")
    shutil.copy(folder / "M54.JPG", folder / "2025/M54 (1).jpg")
    kept = folder.with_name("kept")
    return folder, kept, wings_csv.write(measure_wings(folder, finished=kept).wings)


NEEDED = ["2024/hive1.jpg", "2025/hive1.jpg", "M54.JPG"]
MORE = st.lists(st.sampled_from([*NEEDED, ".", "2024", "2025", "2025/M54 (1).jpg"]), max_size=5)


@settings(max_examples=15, deadline=None)
@given(MORE.flatmap(lambda more: st.permutations(NEEDED + more)))
def test_adding_files_again_in_any_order_changes_nothing(plain, names):
    folder, kept, table = plain
    results = measure_wings([folder / name for name in names], finished=kept)
    assert (len(results.wings), wings_csv.write(results.wings)) == (16, table)


@pytest.mark.parametrize(
    "command",
    [
        "wings 2024",
        "entrance a.png",
        "flowers b --bee-size 70",
        "entrance --detections d.txt --fps 9",
    ],
)
def test_a_full_disk_is_exit_status_2_and_leaves_no_part_of_a_file(here, command):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

    for seed, name in enumerate(["a.png", "b/1.png", "b/2.png", "b/3.png"]):
        Path("b").mkdir(exist_ok=True)
        Image.fromarray(drawn.board(seed, 2, 70, (200, 300))[0]).save(name)
    Path("d.txt").write_text(BOXES)
    arguments = [sys.executable, "-B", "-m", "beelens", *command.split(), "--out", "r"]
    ended = subprocess.run(arguments, preexec_fn=fill, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr.count("\n"), shown()) == (2, 1, [])
    assert "File too large" in ended.stderr


def test_a_log_on_a_full_disk_is_exit_status_2(tmp_path):
    (tmp_path / "t.csv").write_text("CI\n2.1\n")
    command = [sys.executable, "-m", "beelens", "wings", tmp_path / "t.csv", "--out", tmp_path]
    with Path("/dev/full").open("w") as log:
        assert subprocess.run(command, stdout=log, stderr=log).returncode == 2


def test_an_edit_does_not_pass_to_another_row_of_a_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("CI\n2.1\n2.5\n")
    beelens("wings t.csv --out r")
    save([rows()[0] | {"verdict": "excluded"}, rows()[1]])
    for text, used in (("2.1\n2.5\n3", ["no", "yes", "yes"]), ("2.5\n3", ["yes", "yes"])):
        Path("t.csv").write_text(f"CI\n{text}\n")
        beelens("wings t.csv --out r")
        assert [row["used"] for row in rows()] == used
