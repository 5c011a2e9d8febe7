"""What both hosts say and decide about a video file."""

import re
from collections.abc import Mapping

from beelens.core.errors import InputError
from beelens.core.views import Size

VIDEOS = frozenset({".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".mts", ".m2ts", ".ts"})
# 8K has 33 million.
MAX_FRAME_PIXELS = 40_000_000
# Times closer than this are one, whatever rounding they went through.
SAME_TIME = 1e-4
# `frame_at` gives a key frame if there is one this close before the time.
NEAR_SECONDS = 1.0
# The sound of a whole file may outlast its pictures by a few tenths of a second.
_SLACK_SECONDS = 0.5

NOT_A_VIDEO = (
    "it is not an MP4, MOV, WebM, MKV, MTS or AVI video, or it was cut off before its index was "
    "written"
)
NO_PICTURES = "it has sound but no pictures"
NO_FRAME = "none of its frames can be decoded"


def check_size(size: Size) -> None:
    if size[0] * size[1] > MAX_FRAME_PIXELS:
        raise InputError(
            f"its frames are {size[0]} x {size[1]} pixels, and the limit is "
            f"{MAX_FRAME_PIXELS // 10**6} million. Film at a lower resolution"
        )


def created(tags: Mapping[str, str]) -> str | None:
    """Apple's tag keeps the time zone. A camera whose clock was never set says 1904 or 1970."""
    stated = tags.get("com.apple.quicktime.creationdate") or tags.get("creation_time", "")
    found = re.match(r"(2\d{3}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.\d+)?(Z|[+-]\d\d:?\d\d)?", stated)
    if not found:
        return None
    zone = (found[3] or "").replace("Z", "+0000").replace(":", "")
    return f"{found[1]}T{found[2]}{zone and f'{zone[:3]}:{zone[3:]}'}"


def ending(reached: float, duration: float | None, damaged: bool) -> str:
    """Why a video that gave `reached` seconds ended early, or nothing."""
    if duration and reached < duration - _SLACK_SECONDS:
        return f"it is damaged or cut short: it ends at {reached:.1f} s of {duration:.1f} s"
    return f"it is damaged or cut short: it ends at {reached:.1f} s" if damaged else ""
