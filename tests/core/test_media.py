"""Which files are inputs, whose they are, and what time they tell."""

from datetime import date, datetime, time

import pytest

from beelens.core.errors import InputError
from beelens.media import clock, folders, h264, identity
from beelens.media.exif import read_exif
from beelens.media.footage import VIDEOS
from beelens.media.sites import site_names
from tests.core.media_builders import Memory, finish, jpeg, tiff

MOMENT = datetime(2025, 2, 21, 11, 57, 31)
NAMES = {
    "pi2_2025_02_21_11_57_31.jpg": MOMENT,
    "IMG_20250221_115731.jpg": MOMENT,
    "20250221115731-00.jpg": MOMENT,
    "2025-02-21T11-57-31.png": MOMENT,
    "Photo 2025-02-21 at 11.57.31.jpg": MOMENT,
    "PXL_20250221_115731250.jpg": MOMENT.replace(microsecond=250000),
    "2025-02-21 at 11.57.31 PM.jpg": MOMENT.replace(hour=23),
    "2025-02-21 at 1.57.31\u202fp.m..jpg": MOMENT.replace(hour=13),
    "2025-02-21_12-57-31_AM.jpg": MOMENT.replace(hour=0),
    "2025-02-21_12-57-31pm.jpg": MOMENT.replace(hour=12),
    "2025-02-21_11-57-31_pmax.jpg": MOMENT,
    "hive 2025-02-21 11.57.mp4": MOMENT.replace(second=0),
    "2025-02-21/11-57-31.mp4": MOMENT,
    "2025/02/21/11.57.31.mp4": MOMENT,
    "2025-02-21/115731.jpg": None,
    "20250221_0012.jpg": None,
    "WSCT5606.JPG": None,
    "20250221_000123456789.jpg": None,
    "20251341_115731.jpg": None,
}


@pytest.mark.parametrize(("name", "expected"), NAMES.items(), ids=ascii)
def test_times_in_names(name, expected):
    assert clock.time_of(name) == expected


TYPED = {
    "9:30": (None, time(9, 30)),
    "2:30 PM": (None, time(14, 30)),
    "2pm": (None, time(14)),
    "12:05:09 a.m.": (None, time(0, 5, 9)),
    "2025-05-01 02:30:00 PM": (date(2025, 5, 1), time(14, 30)),
    "2025-05-01T14:30": (date(2025, 5, 1), time(14, 30)),
    "2025-05-01T14:30+02:00": (date(2025, 5, 1), time(14, 30)),
    "20250501_143000": (date(2025, 5, 1), time(14, 30)),
}


@pytest.mark.parametrize(("text", "expected"), TYPED.items(), ids=TYPED)
def test_typed_times(text, expected):
    assert clock.read_start(text) == expected


@pytest.mark.parametrize("text", ["", "9", "25:00", "noon", "2025-05-01", "0025-05-01 11:00"])
def test_what_is_no_time_is_refused(text):
    with pytest.raises(InputError, match="is not like"):
        clock.read_start(text)


TAKEN, PIXELS = MOMENT.replace(microsecond=500000), b"\x55" * 400_000
EXIFS = {
    "jpeg": jpeg(TAKEN),
    "big-endian": b"\xff\xd8\xff\xe1..Exif\0\0" + tiff(TAKEN, order=">"),
    "tiff": tiff(TAKEN, pixels=PIXELS),
    "webp": b"RIFF....WEBP" + PIXELS + b"EXIF...." + tiff(TAKEN),
    "png": b"\x89PNG" + PIXELS + b"eXIf" + tiff(TAKEN),
    "heic": b"....ftypheic" + PIXELS + bytes(4) + tiff(TAKEN),
    "heic, after a thumbnail": b"...." + PIXELS[:40_000] + b"Exif\0\0" + tiff(TAKEN) + PIXELS,
}


@pytest.mark.parametrize("data", EXIFS.values(), ids=EXIFS)
def test_exif_is_found_wherever_it_lies(data):
    assert finish(read_exif(Memory(a=data), "a")).taken == TAKEN


def test_exif_that_is_cut_anywhere_gives_no_time():
    data = jpeg(MOMENT)
    cuts = (Memory(a=data[:end]) for end in range(len(data) - 1))
    assert {finish(read_exif(files, "a")).taken for files in cuts} == {None}


def test_a_stream_that_is_cut_anywhere_is_described_or_not():
    # High profile, interlaced, 25 frames a second.
    head = bytes.fromhex("0000000167640015acd9429b42000003000200000300643e28532c")
    described = {h264.describe(head[:end]) for end in range(len(head) + 1)}
    assert described == {h264.Stream(), h264.Stream(interlaced=True, rate=25)}


SITES = {
    "a folder per day": {"h1/2026-06-01/a.mp4": "h1", "h1/2026-06-02/a.mp4": "h1"},
    "a folder per hive in each day": {"20260601/h1/a.mp4": "h1", "20260602/h1/a.mp4": "h1"},
    "year, month and day": {"h1/2026/06/01/a.mp4": "h1", "h1/2026/07/02/13/a.mp4": "h1"},
    "numbered hives": {"2026/01/a.mp4": "01", "2026/02/a.mp4": "02"},
    "each with its videos": {"/h1/videos/a.mp4": "h1", "/h2/videos/a.mp4": "h2"},
    "namesakes": {"north/h1/a.mp4": "north/h1", "south/h1/a.mp4": "south/h1"},
    "cards": {"e/DCIM/100GOPRO/a.mp4": "e", "e/PRIVATE/AVCHD/BDMV/STREAM/0.MTS": "e"},
    "dated folders": {"s/east_2025-05-01/1.jpg": "east", "s/east_2025-05-02/1.jpg": "east"},
    "named videos": {"s/cam1_a.avi": "cam1", "s/cam1_b.avi": "cam1", "s/hive-2.avi": "hive-2"},
    "no hive's name": {
        f"s/{name}.mp4": "s" for name in ("hives", "hive_12-00-05", "hive 01.06.2026")
    },
    "loose files": {"1.jpg": "camera", "film.mp4": "camera"},
}


@pytest.mark.parametrize("sites", SITES.values(), ids=SITES)
def test_a_file_s_site(sites):
    assert site_names(sites) == sites


def test_what_systems_and_beelens_left_in_a_folder_is_no_input():
    inputs = ["hive/M54.JPG", "hive/a.mp4", "recycled comb/b.jpg"]
    left = [
        "hive/@eaDir/M54.JPG/SYNOPHOTO_THUMB_XL.jpg",
        "$RECYCLE.BIN/S-1-5/$R1A2B3.jpg",
        "#recycle/a.mp4",
        "System Volume Information/a.jpg",
        ".Trashes/a.jpg",
        "hive/._a.mp4",
        "hive/a-annotated.mp4",
        f"out/files/a/{folders.FINISHED}",
        "out/files/a/entrance.jpg",
    ]
    assert set(folders.with_suffix(left + inputs, folders.PICTURES | VIDEOS)) == set(inputs)


def test_earlier_results_are_read_only_where_there_is_nothing_else():
    results = ["out/wings.csv", "out/colonies.csv", "out/wings.tps", "out/identifly.csv"]
    assert folders.from_folder(["2024/wings.csv", "a.tps", *results]) == ["2024/wings.csv", "a.tps"]
    assert folders.from_folder(results) == ["out/wings.csv"]


def test_copies_are_told_by_every_byte_and_by_no_name(monkeypatch):
    monkeypatch.setattr(identity, "SAMPLED_BYTES", 64)
    scan = bytes(1000)
    files = Memory(a=scan, b=scan[:30] + b"!" + scan[31:], c=scan, d=b"", e=b"", f=scan[1:] + b"!")
    assert finish(identity.distinct(files, files)) == ["a", "b", "d", "e", "f"]
    a, c, f = (finish(identity.content_id(files, name)) for name in "acf")
    assert a == c != f
