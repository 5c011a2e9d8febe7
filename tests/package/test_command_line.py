import csv
import http.client
import threading

import numpy as np
import pytest

from beelens.cli import main
from beelens.native import site
from beelens.wings.formats.identifly_csv import COORDINATES
from tests.core.builders import as_xml, references


def run(out, *arguments, code=0):
    assert main(["wings", *map(str, arguments), "--out", str(out)]) == code
    return [
        list(csv.DictReader((out / name).read_text(encoding="utf-8").splitlines()))
        for name in ("wings.csv", "colonies.csv")
    ]


def column(rows, *names):
    return np.array([[float(row[name]) for name in names] for row in rows])


def test_sheets_and_folders_become_colonies(sheet, tmp_path, capsys):
    sheet("in/Hive 1.jpg")
    for seed in range(3):
        sheet(f"in/Hive 2/{seed}.png", 1, seed=seed)
    (tmp_path / "in/broken.png").write_bytes(b"no picture")
    wings, colonies = run(tmp_path / "out", tmp_path / "in", code=1)
    assert list(wings[0])[:45] == [
        "file",
        "colony",
        "wing",
        "status",
        *COORDINATES,
        "cubital_index",
        "hantel_index",
        "discoidal_shift",
    ]
    assert [(row["colony"], row["wings_used"]) for row in colonies] == [
        ("Hive 1", "12"),
        ("Hive 2", "3"),
    ]
    assert float(colonies[0]["cubital_index"]) == pytest.approx(
        column(wings[:12], "cubital_index").mean(), abs=1e-3
    )
    assert "12 of 12 worker wings used" in (tmp_path / "out/reports/Hive 1.html").read_text(
        encoding="utf-8"
    )
    assert "broken.png: it is not a JPEG" in capsys.readouterr().err


def test_exports_read_back(sheet, tmp_path):
    scan, out = sheet("Hive.png", dpi=2400), tmp_path / "out"
    wings, _ = run(out, scan, "--export", "tps", "--export", "identifly", "--export", "dw-png")
    indices = ("cubital_index", "hantel_index", "discoidal_shift")
    for name in ("wings.tps", "identifly.csv"):
        alone, _ = run(tmp_path / "again", out / name)
        assert column(alone, *indices) == pytest.approx(column(wings, *indices), abs=1e-3)
        assert {(row["origin"], row["y1"]) for row in alone} == {("imported", "")}
        placed, _ = run(tmp_path / "again", out / name, scan)
        assert column(placed, *COORDINATES) == pytest.approx(column(wings, *COORDINATES), abs=0.011)
    pictures, [colony] = run(tmp_path / "again", out / "dw-png", "--export", "dw-png")
    assert (colony["colony"], {row["origin"] for row in pictures}) == ("Hive", {"imported"})
    # The format holds whole pixels.
    assert column(pictures, "hantel_index") == pytest.approx(
        column(wings, "hantel_index"), abs=0.03
    )
    twice, _ = run(tmp_path / "third", tmp_path / "again/dw-png")
    assert (column(twice, *COORDINATES) == column(pictures, *COORDINATES)).all()


def test_an_edited_wings_csv_regroups_and_excludes(sheet, tmp_path):
    wings, _ = run(tmp_path / "out", sheet("Hive.png"))
    for row in wings[8:]:
        row["colony"] = "Other"
    wings[0]["verdict"] = "excluded"
    with (tmp_path / "edited.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, wings[0], delimiter=";")
        writer.writeheader()
        writer.writerows(wings)
    _, colonies = run(tmp_path / "out", tmp_path / "edited.csv")
    assert {row["colony"]: (row["wings_used"], row["wings"]) for row in colonies} == {
        "Hive": ("7", "8"),
        "Other": ("4", "4"),
    }


def test_options(sheet, tmp_path):
    scan, out = sheet("Hive.png"), tmp_path / "out"
    (tmp_path / "mine.dw.xml").write_bytes(as_xml(references().lineage))
    _, [colony] = run(
        out,
        scan,
        "--colony",
        "../up",
        "--limits",
        0,
        9,
        -30,
        30,
        0,
        3,
        "--classifier",
        tmp_path / "mine.dw.xml",
    )
    assert (colony["standard"], colony["share_within"]) == ("own", "1")
    assert "Your classifier mine.dw.xml" in (out / "reports/_up.html").read_text(encoding="utf-8")
    _, [colony] = run(out, scan, "--caste", "drone")
    assert (colony["share_within"], colony["lineage"]) == ("", "")
    assert "unvalidated" in colony["notes"]


def test_results_in_the_input_folder_are_not_read_again(sheet, tmp_path):
    sheet("Hive.png", 3)
    counts = [len(run(tmp_path / "out", tmp_path, "--export", "dw-png")[0]) for _ in range(2)]
    assert counts == [3, 3]


def test_a_mistyped_path_leaves_earlier_results(sheet, tmp_path, capsys):
    before = run(tmp_path / "out", sheet("Hive.png", 2))
    assert run(tmp_path / "out", tmp_path / "Hvie.png", code=1) == before
    assert "Hvie.png: No such file" in capsys.readouterr().err


def test_the_server_gives_only_the_site_and_only_to_this_computer():
    with site.server(site.contents(), 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        statuses = []
        for path in ("/", "/models/landmarks.onnx", "/../package.json", "/assets/"):
            connection = http.client.HTTPConnection(*server.server_address)
            connection.request("GET", path)
            statuses.append(connection.getresponse().status)
        assert main(["app", "--no-browser", "--port", str(server.server_port)]) == 2
        server.shutdown()
    assert server.server_address[0] == "127.0.0.1"
    assert statuses == [200, 200, 404, 404]
