"""When a picture was taken, by its EXIF block or its name, on the camera's own clock."""

import re
import struct
from datetime import date, datetime, timedelta

# Cameras put the EXIF block first, and its dates before the thumbnail.
HEAD_BYTES = 16384
_EXIF_POINTER, _MODIFIED, _ORIGINAL, _FRACTION = 0x8769, 0x0132, 0x9003, 0x9291
_DATE = r"(?<!\d)(20\d\d)[-_.: ]?(\d\d)[-_.: ]?(\d\d)"
_TIME = r"(?:[-_T ]{0,3}| at )(\d\d)[-_.:h]?(\d\d)[-_.:m]?(\d\d)"
_PART_OF_SECOND = r"(?:(?:\.|(?=\d{3}(?!\d)))(\d{1,6}))?(?!\d)"


def time_in(text: str) -> datetime | None:
    """Such as 2025_02_21_11_57_31, 20250221T115731 or 2025-02-21 11.57.31.250."""
    for found in re.finditer(_DATE + _TIME + _PART_OF_SECOND, text):
        year, month, day, hour, minute, second = map(int, found.groups()[:6])
        try:
            whole = datetime(year, month, day, hour, minute, second)
        except ValueError:
            continue
        return whole + timedelta(seconds=float(f"0.{found[7] or 0}"))
    return None


def date_in(text: str) -> date | None:
    """The last date in a name or path."""
    for parts in reversed(re.findall(_DATE + r"(?!\d)", text)):
        try:
            return date(*map(int, parts))
        except ValueError:
            continue
    return None


def _texts(tiff: bytes) -> dict[int, str]:
    """The ASCII tags of the first directory and of the EXIF one, as far as the bytes reach."""
    order, texts = "<" if tiff[:2] == b"II" else ">", {}
    try:
        directories = [struct.unpack_from(order + "I", tiff, 4)[0]]
        for start in directories:
            for entry in range(struct.unpack_from(order + "H", tiff, start)[0]):
                at = start + 2 + 12 * entry
                tag, kind, count, value = struct.unpack_from(order + "HHII", tiff, at)
                if tag == _EXIF_POINTER and len(directories) == 1:
                    directories.append(value)
                elif kind == 2:
                    offset = at + 8 if count <= 4 else value
                    texts[tag] = tiff[offset : offset + count].decode("latin-1").strip("\0 ")
    except struct.error:
        pass
    return texts


def exif_times(head: bytes) -> tuple[datetime | None, datetime | None]:
    """When the picture was taken, and when its file was last written, from the file's start."""
    found = re.search(rb"(?:^|Exif\0\0|eXIf|EXIF....)(II\*\0|MM\0\*)", head, re.DOTALL)
    texts = _texts(head[found.start(1) :]) if found else {}
    fraction = texts.get(_FRACTION, "")[:6]
    taken = texts.get(_ORIGINAL, "") + (f".{fraction}" if fraction.isdigit() else "")
    return time_in(taken), time_in(texts.get(_MODIFIED, ""))
