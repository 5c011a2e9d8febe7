"""Pictures in their right order, camera and time, whatever the clock and the folders did."""

from datetime import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pillow_heif import register_heif_opener

from beelens.flowers.recordings import discover
from beelens.media import clock
from beelens.native.scenes import LocalHost
from parity.scenes import finish
from tests.core.media_builders import Memory, at, jpeg

COUNT = 30
TIMES = [2 * n for n in range(COUNT)]


def sources(files):
    found, problems = finish(discover(Memory(files), files))
    assert not problems
    return found


def shots(name, when=lambda n: at(2 * n), tag="", serial="", count=COUNT):
    return {name(n): jpeg(when(n), f"{tag}{n}", serial) for n in range(count)}


def numbered(n):
    return f"east/IMG_{n:04}.JPG"


def timed(name, late):
    return lambda n: name.format(f"{at(2 * n + late):%Y%m%d_%H%M%S}")


def seconds(source):
    return [stamp - clock.seconds(at(0)) for stamp in source.stamps]


CLOCKS = {
    "plain": (shots(numbered), []),
    "set back": (shots(numbered, lambda n: at(2 * n - 35 * (n >= 18))), [18]),
    "summer time ends": (shots(numbered, lambda n: at(2 * n - 3600 * (n >= 9))), [9]),
    "reset": (
        shots(numbered, lambda n: datetime(2000, 1, 1, 0, 0, 2 * n) if n > 17 else at(2 * n)),
        [18],
    ),
    "one wrong time": (shots(numbered, lambda n: at(2 * n + 86400 * (n == 7))), []),
    "one without a time": (shots(numbered, lambda n: None if n == 7 else at(2 * n)), []),
    "the counter rolls over": (shots(lambda n: numbered((9990 + n) % 10000)), []),
    "PM": (shots(lambda n: f"east/{at(2 * n):%Y-%m-%d at %I.%M.%S %p}.jpg", lambda n: None), []),
    "names at random": (shots(lambda n: f"east/{n * 7919 % 101:x}z{n * 31 % 17}.jpg"), []),
    "ids at random": (shots(lambda n: numbered(n * n * 7919 % 2003)), []),
    "a counter after the time": (
        shots(lambda n: f"east/{at(2 * n):%Y%m%d%H%M%S}-{n % 7}.jpg", lambda n: None),
        [],
    ),
    "set back in names that count": (
        shots(
            lambda n: f"east/{n:04}_{at(2 * n - 35 * (n >= 18)):%Y%m%d%H%M%S}.jpg", lambda n: None
        ),
        [18],
    ),
    "numbers at random": (shots(lambda n: numbered(n * 7 % COUNT)), []),
    "set back in a card's next folder": (
        shots(
            lambda n: f"east/DCIM/{100 + n // 15}_WSCT/WSCT{n:04}.JPG",
            lambda n: at(2 * n - 20 * (n >= 15)),
        ),
        [15],
    ),
}


@pytest.mark.parametrize(("files", "jumps"), CLOCKS.values(), ids=CLOCKS)
def test_order_and_times(files, jumps):
    [source] = sources(files)
    assert (source.camera, source.paths) == ("east", list(files))
    assert (seconds(source), list(source.jumps)) == (TIMES, jumps)


def test_a_clock_that_was_set_back_holds_again_after_the_night():
    files = shots(numbered, lambda n: at(2 * n - 3600 * (n >= 9) + 86400 * (n >= 20)))
    assert seconds(sources(files)[0]) == [*TIMES[:20], *(82800 + time for time in TIMES[20:])]


TWO_CAMERAS = {
    "by name": (lambda n: f"s/pi1_{n}.jpg", lambda n: f"s/pi2_{n}.jpg", "", ["pi1", "pi2"]),
    "by serial": (lambda n: f"s/{2 * n}.jpg", lambda n: f"s/{2 * n + 1}.jpg", "AB", ["A", "B"]),
    "by a name with the time": (
        timed("s/pi1_{}.jpg", 0),
        timed("s/pi2_{}.jpg", 1),
        "",
        ["pi1", "pi2"],
    ),
    "by a name after the time": (
        timed("s/{}-c1.jpg", 0),
        timed("s/{}-c2.jpg", 1),
        "",
        ["c1", "c2"],
    ),
    "by a name after the counter": (
        lambda n: f"s/{n:04}_c1.jpg",
        lambda n: f"s/{n:04}_c2.jpg",
        "",
        ["c1", "c2"],
    ),
    "by counter": (numbered, lambda n: numbered(5000 + n), "", ["camera 1", "camera 2"]),
    "renamed on copying": (numbered, lambda n: f"east/IMG_{n:04} (2).JPG", "", None),
}


@pytest.mark.parametrize(
    ("one", "other", "serials", "names"), TWO_CAMERAS.values(), ids=TWO_CAMERAS
)
def test_two_cameras_in_one_folder(one, other, serials, names):
    first = shots(one, serial=serials[:1])
    second = shots(other, lambda n: at(2 * n + 1), "other", serials[1:])
    found = sources(first | second)
    assert sorted(source.paths for source in found) == sorted([list(first), list(second)])
    assert all(set(np.diff(source.stamps)) == {2} for source in found)
    assert (
        [s.camera for s in found] == [s.name for s in found] == (names or [s.name for s in found])
    )


def test_named_cameras_need_no_times():
    files = {f"s/cam{c}_{n}.jpg": jpeg(None, (c, n)) for c in (1, 2) for n in range(5)}
    assert [(s.camera, len(s.files), s.stamps) for s in sources(files)] == [
        ("cam1", 5, None),
        ("cam2", 5, None),
    ]


def test_each_day_s_folder_is_a_recording_of_one_camera():
    days = [
        shots(lambda n, d=d: f"east/day{d}/{n}.jpg", lambda n, d=d: at(86400 * d + n))
        for d in (1, 2)
    ]
    found = sources(days[0] | days[1])
    assert [(s.name, s.camera, len(s.files)) for s in found] == [
        ("day1", "east", COUNT),
        ("day2", "east", COUNT),
    ]


@pytest.mark.parametrize("name", [numbered, lambda n: f"east/{at(n):%Y%m%d_%H%M%S}.png"])
def test_a_scene_that_does_not_change_keeps_its_frames_but_a_copied_folder_does_not(name):
    files = {name(n): jpeg(None) for n in range(COUNT)}
    copies = {path.replace("east", "east copy"): data for path, data in files.items()}
    copies[name(3).replace(".", " (1).")] = jpeg(None)
    assert [source.paths for source in sources(files | copies)] == [list(files)]


def test_a_folder_that_has_grown_keeps_its_id_and_its_frames():
    [before], [after] = sources(shots(numbered, count=20)), sources(shots(numbered))
    assert (after.id, after.files[:20], after.stamps[:20]) == (
        before.id,
        before.files,
        before.stamps,
    )


@settings(max_examples=50, deadline=None)
@given(st.sets(st.integers(1, COUNT - 1)), st.sets(st.integers(0, COUNT - 1)), st.randoms())
def test_cutting_copying_and_shuffling_change_nothing(cuts, copied, random):
    files = shots(lambda n: f"east/{100 + sum(cut <= n for cut in cuts)}_WSCT/IMG_{n:04}.JPG")
    paths = list(files)
    files |= {paths[n].replace(".JPG", " - Copy.JPG"): files[paths[n]] for n in copied}
    [source] = sources(dict(random.sample(list(files.items()), len(files))))
    assert (source.camera, source.paths, seconds(source)) == ("east", paths, TIMES)


@pytest.mark.parametrize("end", ["jpg", "webp", "tif", "png", "heic"])
def test_real_files_tell_their_times(tmp_path, end):
    register_heif_opener()
    host, noise = LocalHost(), np.random.default_rng(0).integers(0, 256, (160, 160, 3), "u1")
    for n in range(2):
        exif = Image.Exif()
        exif.get_ifd(0x8769)[0x9003] = f"{at(2 * n):%Y:%m:%d %H:%M:%S}"
        Image.fromarray(noise).save(tmp_path / f"{n}.{end}", exif=exif.tobytes(), quality=99)
    [source], _ = finish(discover(host, map(str, tmp_path.iterdir())))
    assert seconds(source) == [0, 2]
