"""Videos as they were filmed, however they were saved, cut, named and copied."""

import itertools
import shutil
import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beelens.core.errors import InputError
from beelens.media import h264
from beelens.media.folders import with_suffix
from beelens.media.footage import VIDEOS
from beelens.media.recordings import find_recordings, open_recording
from beelens.native.scenes import LocalHost
from parity.inside.looking import filmed
from parity.recordings import CASES, FILM
from parity.scenes import finish
from parity.videos import COUNT, Saving, cut_off

HOST = LocalHost()


def found(paths, fps=None):
    recordings, problems = finish(find_recordings(HOST, map(str, paths), fps))
    assert not problems
    return recordings


def seen(paths, start=0, at=(), fps=None):
    return finish(filmed(HOST, list(map(str, paths)), start, at, fps))


def shown(frame):
    """Which frame of the film it is."""
    gaps = [np.abs(frame.rgb.astype(int) - one).max() for one in FILM]
    assert min(gaps) < 45
    return int(np.argmin(gaps))


@pytest.mark.parametrize("case", CASES)
def test_each_filmed_frame_comes_once_at_its_time(tmp_path, case):
    [recording] = found(reversed(case(tmp_path)))
    whole, late = seen(recording.paths, at=[1.6]), seen(recording.paths, 1.25)
    assert (whole.problem, whole.duration) == ("", pytest.approx(2))
    assert list(map(shown, whole.frames)) == list(range(COUNT))
    assert [frame.time for frame in whole.frames] == pytest.approx(np.arange(COUNT) / 20)
    assert [frame.index for frame in late.frames] == [frame.index for frame in whole.frames[25:]]
    assert shown(whole.sought[0]) == int(whole.sought[0].time * 20 + 0.01) >= 12


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mpg", "mpeg2video"), ("a.3gp", "mpeg4"), ("a.flv", "flv"), ("a.wmv", "wmv2")],
)
def test_older_formats_are_found_and_read(tmp_path, name, codec):
    path = Saving(codec, options={"bf": "2" if "mpeg" in codec else "0"})
    assert with_suffix([name], VIDEOS) == [name]
    video = seen([path.save(tmp_path / name, FILM, 25)], 0.8)
    assert (list(map(shown, video.frames)), video.problem) == (list(range(20, COUNT)), "")
    assert [frame.time for frame in video.frames] == pytest.approx(np.arange(20, COUNT) / 25)


def test_a_raw_stream_takes_the_given_rate_else_its_own_else_30(tmp_path, monkeypatch):
    path = Saving().save(tmp_path / "a.h264", FILM)

    def timing(fps=None):
        video = finish(open_recording(HOST, [str(path)], fps))
        return round(COUNT / video.duration), *(note.code for note in video.notes)

    assert timing(90) == (90, "media.rate_given")
    assert timing() == (20, "media.rate_own")
    monkeypatch.setattr(h264, "_rate", lambda bits: None)
    assert timing() == (30, "media.rate_assumed")
    with pytest.raises(InputError, match="above 0"):
        timing(0)


def test_a_raspberry_pi_s_stream_opens(data):
    video = finish(open_recording(HOST, [str(data / "evaluate/entrance/videos/shadows.h264")]))
    assert (video.size, video.duration) == ((800, 600), pytest.approx(30))
    assert [note.code for note in video.notes] == ["media.rate_assumed"]


@pytest.mark.parametrize(("filmed_at", "saved_at"), [(30, 30), (25, 30), (30, 60), (5, 30)])
def test_a_still_spell_keeps_the_rate_that_was_filmed(tmp_path, filmed_at, saved_at):
    film = [FILM[0]] * 2 * filmed_at + FILM
    count = len(film) * saved_at // filmed_at
    frames = (film[n * filmed_at // saved_at] for n in range(count))
    video = seen([Saving().save(tmp_path / "a.mp4", frames, saved_at)])
    assert sum(frame.time < 2 for frame in video.frames) == pytest.approx(2 * filmed_at, abs=2)
    assert [shown(frame) for frame in video.frames[-30:]] == list(range(10, COUNT))


@pytest.mark.parametrize(
    ("rate", "seconds"), [("60", 2), ("2", 20), ("0", 2), ("1e-9", 2), ("nan", 2), ("fast", 2)]
)
def test_android_s_rate_counts_only_for_slow_motion_and_time_lapse(tmp_path, rate, seconds):
    path = Saving(tags={"com.android.capture.fps": rate}).save(tmp_path / "a.mp4", FILM)
    assert found([path])[0].clips[0].duration == pytest.approx(seconds)


@settings(max_examples=8, deadline=None)
@given(st.sets(st.integers(1, 9), min_size=1), st.randoms())
def test_clips_in_any_order_and_with_copies_are_the_whole(tmp_path_factory, cuts, random):
    folder, paths = tmp_path_factory.mktemp("hive"), []
    for first, stop in itertools.pairwise([0, *sorted(cuts), 10]):
        path = folder / f"2026-06-01_12-00-{first:02}.mp4"
        paths.append(Saving().save(path, FILM[4 * first : 4 * stop], 4))
    paths.append(shutil.copy(random.choice(paths), folder / "copy.mp4"))
    [recording] = found(random.sample(paths * 2, 2 * len(paths)))
    assert (recording.started, recording.id) == ("2026-06-01T12:00:00", found(paths[:1])[0].id)
    frames = [(frame.index, frame.time, shown(frame)) for frame in seen(recording.paths).frames]
    assert frames == [(n, n / 4, n) for n in range(COUNT)]


@pytest.mark.parametrize(
    ("second", "times"),
    [(13, range(13, 23)), (7, range(10, 17)), (16, None)],
    ids=["a short gap stays", "an overlap counts once", "a pause ends it"],
)
def test_a_cut_that_is_not_seamless(tmp_path, second, times):
    paths = [
        Saving().save(tmp_path / f"20260601_1200{start:02}.mp4", FILM[start:][:10], 1)
        for start in (0, second)
    ]
    recordings = found(paths)
    assert len(recordings) == (1 if times else 2)
    assert len(finish(find_recordings(HOST, map(str, paths), seamless=True))[0]) == 2
    assert [f.time for f in seen(recordings[0].paths).frames] == [*range(10), *(times or ())]


@pytest.mark.parametrize(
    "names",
    [
        ("east_20260601_120000.mp4", "west_20260601_120002.mp4"),
        ("1/20260601_120000.mp4", "2/20260601_120002.mp4"),
        ("GX010042.MP4", "GX020043.MP4"),
        ("GX010042.MP4", "GX030042.MP4"),
        ("a1.mp4", "a2.mp4"),
    ],
    ids="-".join,
)
def test_clips_that_do_not_follow_each_other_stay_apart(tmp_path, names):
    for name, frames in zip(names, (FILM, FILM[::-1]), strict=True):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Saving().save(tmp_path / name, frames)
    assert len(found(tmp_path / name for name in names)) == 2


def test_a_damaged_clip_is_named_and_the_next_keeps_its_time(tmp_path):
    paths = [Saving().save(tmp_path / f"GX0{n}0042.MP4".lower(), FILM[n:]) for n in (1, 2)]
    cut_off(paths[0]).replace(paths[0])
    video = seen(paths)
    assert video.problem.startswith("in its clip gx010042.mp4, it is damaged or cut short")
    assert video.frames[-38].time == pytest.approx(39 / 20)


@pytest.fixture
def in_berlin(monkeypatch):
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(
    ("name", "stated", "started"),
    [
        ("a.mp4", "2026-06-01T10:00:00Z", "2026-06-01T12:00:00+02:00"),
        ("a.mp4", "2026-01-01T10:00:00Z", "2026-01-01T11:00:00+01:00"),
        ("VID_20260601_060000.mp4", "2026-06-01T10:00:10Z", "2026-06-01T06:00:00-04:00"),
        ("PXL_20260601_100000123.mp4", "2026-06-01T10:00:10Z", "2026-06-01T12:00:00+02:00"),
        ("20260601_100000.mp4", "2026-06-01T10:00:00Z", "2026-06-01T10:00:00+02:00"),
        ("hive_2026-06-01_12-30.mp4", None, "2026-06-01T12:30:00"),
        ("2026-06-01/12-30-05.mp4", "1970-01-01T00:00:09Z", "2026-06-01T12:30:05"),
        ("a.mp4", None, None),
    ],
)
def test_a_recording_starts_by_the_local_clock(tmp_path, in_berlin, name, stated, started):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    saving = Saving(tags={"creation_time": stated} if stated else {})
    [recording] = found([saving.save(tmp_path / name, FILM[:10], 1)])
    assert recording.started == seen(recording.paths).created == started
