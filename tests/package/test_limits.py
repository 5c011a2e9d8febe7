"""Input past a limit is refused quickly, in a process with little memory and time."""

import resource
import subprocess
import sys

import pytest
from PIL import Image

from beelens.api import measure_wings
from parity.files import BAD
from training.wings import samples

GIGABYTE, SECONDS = 1 << 30, 20
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
FILES = {
    "huge.png": BAD["huge.png"][0](Image.new("L", (8, 8))),
    "nested.json": b"[" * 1_000_000,
    "expanding.xml": f'<!DOCTYPE a [<!ENTITY e0 "bee">{ENTITIES}]><a>&e10;</a>'.encode(),
    "late.txt": b"900000000,1,10,10,20,20\n",
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (GIGABYTE, GIGABYTE))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("wings huge.png", "3600 million pixels"),
        ("entrance huge.png", "3600 million pixels"),
        ("flowers huge.png", "3600 million pixels"),
        ("wings vast.csv", "100 MB"),
        ("wings a.jpg --classifier vast.xml", "10 MB"),
        ("wings a.jpg --classifier expanding.xml", "amplification"),
        ("entrance a.jpg --zones vast.json", "10 MB"),
        ("entrance a.jpg --zones nested.json", "nested.json"),
        ("entrance --fps 25 --detections vast.txt", "line"),
        ("entrance --fps 25 --detections late.txt", "frame"),
        ("entrance vast.mp4", "not an MP4"),
        ("flowers a.jpg --flowers vast.csv", "5 MB"),
    ],
)
def test_refused_under_a_cap(tmp_path, command, cause):
    Image.new("RGB", (64, 64)).save(tmp_path / "a.jpg")
    name = command.split()[-1]
    with (tmp_path / name).open("wb") as file:
        file.write(FILES[name]) if name in FILES else file.truncate(4 * GIGABYTE)
    arguments = [sys.executable, "-m", "beelens", *command.split()]
    done = subprocess.run(
        arguments, cwd=tmp_path, preexec_fn=capped, capture_output=True, text=True
    )
    assert done.returncode in (1, 2)
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_an_a4_scan_at_2400_dpi_is_within_them(tmp_path):
    scan = Image.new("L", (19843, 28063), samples.PAPER)
    scan.paste(Image.fromarray(samples.sheet(6, 2400)[0]), (9000, 20000))
    scan.save(tmp_path / "a4.jpg")
    assert [wing.status for wing in measure_wings(tmp_path / "a4.jpg").wings] == ["ok"] * 6
