"""Colour pictures and videos: the same pixels, times and refusals in both hosts."""

import platform

import av
import numpy as np
import onnx
import pytest
from PIL import Image

from beelens.core.errors import InputError
from beelens.core.geometry import similarity
from beelens.core.views import Region, View, letterbox
from beelens.native import pictures
from beelens.native.scenes import LocalHost
from beelens.native.views import take
from parity import recordings, videos
from parity.browser import Probe
from parity.compare import encoded, same_pixels
from parity.files import BAD, EXACT, LOSSY
from parity.inside import looking
from parity.scenes import finish, released, watched

FILM = videos.film()
# Grey levels between two decoders of a lossy picture, on average.
LOSSY_MEAN = 1.5
# Grey levels between the hosts' frames: on average, and at most. On x86, 8-bit 4:2:0 is exact.
FRAME_MEAN, FRAME_MOST = 2, 4
# Firefox gives no frame as it was stored. It makes RGB by BT.709, whatever the file says.
FIREFOX_MEAN, FIREFOX_MOST = 6, 32
CHROMIUM_ONLY = ("full-chroma.mp4", "10-bit.mp4")


def noise(size, seed=0):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (*size[::-1], 3), np.uint8))


def gaps(a, b):
    return np.abs(a.astype(int) - b)


@pytest.fixture(scope="module")
def picture():
    grain = np.random.default_rng(0).normal(0, 3, (131, 203, 3))
    return Image.fromarray((videos.film(1, (203, 131))[0] + grain).clip(0, 255).astype(np.uint8))


@pytest.mark.parametrize("name", EXACT | LOSSY)
def test_same_colours(probe, picture, tmp_path, name):
    (tmp_path / name).write_bytes((EXACT | LOSSY)[name](picture))
    ours = np.asarray(pictures.decode(pictures.read_header(tmp_path / name), "RGB"))
    whole, _ = letterbox(picture.size, picture.size)
    [theirs] = probe.take_colour((tmp_path / name).read_bytes(), [whole])
    if name in EXACT:
        same_pixels(name, ours, theirs)
    assert gaps(ours, theirs).mean() < LOSSY_MEAN


@pytest.mark.parametrize("name", BAD)
def test_a_bad_picture_is_refused_with_the_cause(probe, picture, tmp_path, name):
    save, cause = BAD[name]
    (tmp_path / name).write_bytes(save(picture))
    with pytest.raises(InputError, match=cause):
        finish(LocalHost().open_scene(str(tmp_path / name)))
    with pytest.raises(InputError, match=cause):
        probe.take_colour(save(picture), [])


def test_colour_letterbox(probe):
    sizes = np.random.default_rng(0).integers(1, (500, 400), (40, 2)).tolist()
    for seed, size in enumerate([*sizes, (1920, 1080), (720, 1280), (640, 5), (1, 1), (9, 900)]):
        source = noise(size, seed)
        views = [letterbox(source.size, canvas)[0] for canvas in ((640, 384), (160, 96))]
        for view, pixels in zip(views, probe.take_colour(encoded(source), views), strict=True):
            same_pixels(str(view), take(source, view), pixels)


@pytest.mark.parametrize(
    "saved", ["colour.png", "orientation-6.jpg", "orientation-7.jpg", "orientation-3.jpg"]
)
def test_turned_and_reduced_colour_views(probe, tmp_path, saved):
    (tmp_path / saved).write_bytes(EXACT[saved](noise((701, 533))))
    source = pictures.decode(pictures.read_header(tmp_path / saved), "RGB")
    rng, views = np.random.default_rng(0), []
    for _ in range(20):
        corners = rng.uniform(-100, 800, (2, 2))
        region = Region.around(corners, source.size, rng.uniform(1, 12))
        turn = similarity(rng.uniform(0.3, 4), rng.uniform(0, 7), np.full(2, 40), corners.mean(0))
        resized = region.resized(rng.uniform(0.1, 1))
        views += [View.through(region, resized, (96, 64), turn), View(region, resized, resized)]
    for view, pixels in zip(
        views, probe.take_colour((tmp_path / saved).read_bytes(), views), strict=True
    ):
        same_pixels(str(view), take(source, view), pixels)


def test_stacks_and_their_combination(probe, tmp_path):
    bodies = {"same": "out = Identity(image)", "mean": "out = ReduceMean<axes=[0]>(image)"}
    releases = {}
    for stem, body in bodies.items():
        header = '<ir_version: 8, opset_import: ["": 17]> g (float[n,3,h,w] image)'
        graph = onnx.parser.parse_model(f"{header} => (float[m,3,h,w] out) {{ {body} }}")
        releases[stem] = released(tmp_path, stem, graph.SerializeToString())
        probe.use_graph(stem, tmp_path / f"{stem}.onnx")
    files = [encoded(noise((37, 21), seed)) for seed in range(2)]
    for place, data in enumerate(files):
        (tmp_path / f"{place}.png").write_bytes(data)
    paths = [str(tmp_path / f"{place}.png") for place in range(2)]
    ours = finish(looking.stacked(LocalHost(releases), paths, "same", "mean"))["out"]
    assert (probe.stacked("same", files, "mean")["out"] == ours).all()
    mean = np.mean([noise((37, 21), seed) for seed in range(2)], 0).transpose(2, 0, 1)
    assert np.abs(ours.reshape(2, 3, 21, 37)[1] * 255 - mean).max() < 0.501


@pytest.fixture
def same_frames(pytestconfig):
    firefox = pytestconfig.option.other_browser == "firefox"

    def check(ours, theirs, most):
        assert [frame.index for frame in theirs] == [frame.index for frame in ours] != []
        assert [f.time for f in theirs] == pytest.approx([f.time for f in ours], abs=1e-6)
        differences = np.array([gaps(a.rgb, b.rgb) for a, b in zip(ours, theirs, strict=True)])
        assert differences.mean() <= (FIREFOX_MEAN if firefox else FRAME_MEAN)
        assert differences.max() <= (FIREFOX_MOST if firefox else most)

    return check


@pytest.mark.parametrize("name", videos.GOOD)
def test_same_frames_at_the_same_times(probe, same_frames, pytestconfig, tmp_path, name):
    saving = videos.GOOD[name]
    if pytestconfig.option.other_browser and name in CHROMIUM_ONLY:
        with pytest.raises(InputError, match=r"cannot decode|none of its frames can"):
            probe.watched(saving.save(tmp_path / name, FILM))
        return
    asked = saving.save(tmp_path / name, FILM), saving.time(22), [0, saving.time(33), 99]
    ours, theirs = watched(*asked), probe.watched(*asked)
    assert (theirs.size, theirs.problem, theirs.created) == (ours.size, "", None)
    assert theirs.duration == pytest.approx(ours.duration, abs=0.35)
    # For these, one side interpolates the chroma and the other does not.
    most = 16 if name.startswith(("mjpeg", "10-bit")) else FRAME_MOST
    exact = saving.pixels == "yuv420p" and platform.machine() in ("x86_64", "AMD64")
    same_frames(ours.frames + ours.sought, theirs.frames + theirs.sought, 0 if exact else most)


@pytest.mark.parametrize("case", recordings.CASES)
def test_same_recording_however_it_was_saved(probe, same_frames, tmp_path, case):
    paths = case(tmp_path)
    for start in 0, 1.25:
        ours = finish(looking.filmed(LocalHost(), list(map(str, paths)), start, [1.6]))
        theirs = probe.watched(paths, start, [1.6])
        assert (theirs.problem, theirs.created) == ("", ours.created)
        assert theirs.duration == pytest.approx(ours.duration)
        same_frames(ours.frames + ours.sought, theirs.frames + theirs.sought, FRAME_MOST)


@pytest.mark.parametrize("name", ["plain.mp4", "mjpeg.avi", "vp9.webm"])
def test_a_video_cut_off_ends_at_the_same_place(probe, same_frames, tmp_path, name):
    path = videos.cut_off(videos.GOOD[name].save(tmp_path / name, FILM))
    ours, theirs = watched(path, at=[99]), probe.watched(path, at=[99])
    same_frames(ours.frames + ours.sought, theirs.frames + theirs.sought, 16)
    assert theirs.problem == ours.problem != ""


@pytest.mark.parametrize("name", ["plain.mp4", "mjpeg.avi"])
def test_damage_in_the_middle_costs_only_the_frames_near_it(probe, tmp_path, name):
    path = videos.GOOD[name].save(tmp_path / name, FILM)
    with av.open(path) as container:
        start, size = [(packet.pos, packet.size) for packet in container.demux()][20]
    data = path.read_bytes()
    path.write_bytes(data[:start] + b"\x55" * size + data[start + size :])
    for seen in (watched(path), probe.watched(path)):
        indices = [frame.index for frame in seen.frames]
        assert (indices[:5], indices[-10:], seen.problem) == ([*range(5)], [*range(30, 40)], "")
        assert len(indices) < 40


@pytest.mark.parametrize("tag", ["creation_time", "com.apple.quicktime.creationdate"])
def test_same_start_of_recording(probe, tmp_path, tag):
    path = videos.Saving(tags={tag: "2026-06-01T12:00:00+0200"}).save(tmp_path / "a.mp4", FILM[:2])
    assert probe.watched(path).created == watched(path).created is not None


def test_the_app_has_the_local_clock_in_summer_and_winter(browser, address, tmp_path):
    """As `tests/package/test_recordings.py` shows of the command line."""
    with browser.new_context(timezone_id="Europe/Berlin") as context:
        probe = Probe(context.new_page(), address)
        for month, local in ("06", "12:00:00+02:00"), ("01", "11:00:00+01:00"):
            saving = videos.Saving(tags={"creation_time": f"2026-{month}-01T10:00:00Z"})
            seen = probe.watched([saving.save(tmp_path / "a.mp4", FILM[:2])])
            assert seen.created == f"2026-{month}-01T{local}"


def test_a_raspberry_pi_s_stream_gives_the_same_frames(probe, same_frames, data):
    asked = data / "evaluate/entrance/videos/shadows.h264", 29.95
    ours, theirs = watched(*asked), probe.watched(*asked)
    assert (theirs.size, theirs.duration, theirs.problem) == ((800, 600), pytest.approx(30), "")
    same_frames(ours.frames, theirs.frames, FRAME_MOST)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.mp4", lambda path: videos.HEVC.save(path, FILM[:2]), r"HEVC \(H.265\)\. Film in H.264"),
        ("a.avi", lambda path: videos.Saving().save(path, FILM[:2]), "H264 in AVI"),
        ("a.mpg", lambda path: videos.Saving("mpeg2video").save(path, FILM, 25), "MPEG-1 or"),
        ("a.mp4", lambda path: path.write_bytes(b"Dear beekeeper, " * 50), "not an MP4"),
        ("a.mp4", lambda path: path.touch(), "empty"),
    ],
)
def test_a_video_that_cannot_be_used_is_refused_with_the_cause(
    probe, pytestconfig, tmp_path, name, make, cause
):
    if "HEVC" in cause and pytestconfig.option.other_browser == "webkit":
        pytest.skip("WebKit decodes HEVC")
    make(tmp_path / name)
    with pytest.raises(InputError, match=cause):
        probe.watched(tmp_path / name)
