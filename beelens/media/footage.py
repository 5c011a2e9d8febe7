"""What both hosts say and decide about a video file."""

from collections.abc import Mapping

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.core.views import Size
from beelens.media import clock

VIDEOS = frozenset(
    f".{end}"
    for end in "mp4 m4v mov 3gp 3g2 webm mkv avi mts m2ts ts mpg mpeg flv wmv h264 264".split()  # noqa: SIM905
)
# 8K has 33 million.
MAX_FRAME_PIXELS = 40_000_000
# A host plays a raw stream, which holds no times, at a Raspberry Pi's usual rate.
RAW_FPS = 30
# Times closer than this are one, whatever rounding they went through.
SAME_TIME = 1e-4
# `frame_at` gives a key frame if there is one this close before the time.
NEAR_SECONDS = 1.0
# The sound of a whole file may outlast its pictures by a few tenths of a second.
_SLACK_SECONDS = 0.5

NOT_A_VIDEO = Message("media.not_a_video")
NO_PICTURES = Message("media.no_pictures")
NO_FRAME = Message("media.no_frame")


def check_size(size: Size) -> None:
    if size[0] * size[1] > MAX_FRAME_PIXELS:
        limit = MAX_FRAME_PIXELS // 10**6
        raise InputError(Message("media.too_large", width=size[0], height=size[1], limit=limit))


def created(tags: Mapping[str, str]) -> str | None:
    return clock.as_text(clock.started(tags))


def ending(reached: float, duration: float | None, damaged: bool) -> str:
    """Why a video that gave `reached` seconds ended early, or nothing."""
    if duration and reached < duration - _SLACK_SECONDS:
        return Message("media.ends_early", reached=f"{reached:.1f}", duration=f"{duration:.1f}")
    return Message("media.torn", reached=f"{reached:.1f}") if damaged else ""
