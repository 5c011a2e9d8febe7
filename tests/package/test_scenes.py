"""Colour pictures and videos through Python's host."""

import asyncio
import contextlib

import numpy as np
import pytest
from PIL import Image

from beelens.core.errors import InputError
from beelens.core.geometry import similarity
from beelens.core.pipeline import in_order
from beelens.core.views import Region, View, letterbox
from beelens.entrance.native.contract import Entrance
from beelens.media import footage
from beelens.native import files, views
from beelens.native.scenes import LocalHost
from parity import videos
from parity.files import EXACT
from parity.scenes import finish, watched

FILM = videos.film()


def gap(a, b):
    return np.abs(a.astype(int) - b).mean()


@pytest.mark.parametrize("name", [*videos.GOOD, "hevc.mp4"])
def test_frames_are_as_displayed_and_timed_by_their_stamps(tmp_path, name):
    saving = videos.GOOD.get(name, videos.HEVC)
    seen = watched(saving.save(tmp_path / name, FILM), saving.time(22), [0, saving.time(33), 99])
    assert (seen.size, seen.problem) == ((160, 96), "")
    assert [frame.index for frame in seen.frames] == list(range(22, 40))
    assert [f.time for f in seen.sought] == pytest.approx(
        [0, saving.time(33), saving.time(39)], abs=1
    )
    for frame in seen.frames + seen.sought:
        assert frame.time == pytest.approx(saving.time(frame.index), abs=1e-3)
        gaps = [gap(frame.rgb, shown) for shown in FILM]
        assert np.argmin(gaps) == frame.index
        assert min(gaps) < 2.5


@pytest.mark.parametrize("name", ["plain.mp4", "mjpeg.avi", "vp9.webm"])
def test_a_video_cut_off_gives_its_frames_and_says_where_it_ended(tmp_path, name):
    seen = watched(videos.cut_off(videos.GOOD[name].save(tmp_path / name, FILM)), at=[99])
    assert 5 < len(seen.frames) < 35
    assert f"cut short: it ends at {seen.frames[-1].time + 0.05:.1f} s of 2.0 s" in seen.problem


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Dear beekeeper, " * 50, "not an MP4"),
        (b"ffconcat version 1.0\nfile plain.mp4\n", "not an MP4"),
    ],
)
def test_what_is_no_video_is_refused(tmp_path, content, cause):
    videos.Saving().save(tmp_path / "plain.mp4", FILM[:2])
    (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        watched(tmp_path / "a.mp4")


def test_frames_past_the_limit_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(footage, "MAX_FRAME_PIXELS", 10_000)
    with pytest.raises(InputError, match="160 x 96 pixels"):
        watched(videos.Saving().save(tmp_path / "a.mp4", FILM[:2]))


@pytest.mark.parametrize(
    ("tags", "created"),
    [
        ({"creation_time": "2026-06-01T10:00:00.000000Z"}, "2026-06-01T10:00:00+00:00"),
        (
            {"com.apple.quicktime.creationdate": "2026-06-01T12:00:00+0200"},
            "2026-06-01T12:00:00+02:00",
        ),
        ({"creation_time": "1970-01-01T00:00:09Z"}, None),
    ],
)
def test_when_a_recording_began(tmp_path, tags, created):
    assert watched(videos.Saving(tags=tags).save(tmp_path / "a.mov", FILM[:2])).created == created


def test_a_tag_that_is_not_utf_8_does_no_harm(tmp_path):
    path = videos.Saving(tags={"title": "Bienenstock"}).save(tmp_path / "a.mov", FILM[:2])
    path.write_bytes(path.read_bytes().replace(b"Bienenstock", "Bienenstöck".encode("latin-1")))
    assert len(watched(path).frames) == 2


@pytest.mark.parametrize(
    "name", ["orientation-6.jpg", "16-bit-colour.png", "palette.tif", "turned.png"]
)
def test_a_picture_is_in_colour_and_as_displayed(tmp_path, name):
    (tmp_path / name).write_bytes(EXACT[name](Image.fromarray(FILM[0])))
    scene = finish(LocalHost().open_scene(str(tmp_path / name)))
    assert gap(finish(scene.read(letterbox(scene.size, scene.size)[0])), FILM[0]) < 3


def test_a_colour_view_is_the_grey_one_for_each_channel():
    rgb = np.random.default_rng(0).integers(0, 256, (90, 130, 3), np.uint8)
    pose = similarity(1.7, 0.6, np.array([30, 20]), np.array([60, 40]))
    turned = View.through(Region(2, 4, 120, 80, 2), (50, 33), (64, 48), pose, inverted=True)
    for view in (letterbox((130, 90), (64, 64))[0], turned):
        planes = [views.take(Image.fromarray(rgb[..., n]), view) for n in range(3)]
        assert (finish(LocalHost().wrap(rgb).read(view)) == np.stack(planes, -1)).all()


def test_a_folder_gives_the_suffixes_asked_for(tmp_path):
    for name in ("b10.MP4", "b2.mp4", "._b2.mp4", "a.jpg", "a.csv"):
        (tmp_path / name).touch()
    found, _ = files.gather([tmp_path], None, Entrance().choose, "video")
    assert [path.rpartition("/")[2] for path in found] == ["a.jpg", "b2.mp4", "b10.MP4"]


def test_work_is_bounded_in_order_and_finished_after_a_stop():
    busy, most = set(), []

    async def numbers():
        for number in range(50):
            yield number

    async def work(number):
        busy.add(number)
        most.append(len(busy))
        for _ in range(7 - number % 3 * 3):
            await asyncio.sleep(0)
        busy.remove(number)
        return number

    async def first_ten():
        async with contextlib.aclosing(in_order(work, numbers(), 3)) as results:
            return [await anext(results) for _ in range(10)]

    assert finish(first_ten()) == list(range(10))
    assert (max(most), busy) == (3, set())
