"""When a picture was taken and by what, wherever in the file its EXIF block lies."""

import re
import struct
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from beelens.media.clock import time_in
from beelens.media.identity import Files

# A JPEG has the block first, and its dates before the thumbnail.
HEAD_BYTES = 1 << 14
# WebP, PNG and HEIC files have it before or after the pixels.
END_BYTES = 1 << 17
# What stands before the block in JPEG and HEIC, PNG, WebP, and other HEIC files.
_LEAD = re.compile(rb"(Exif\0\0|eXIf|EXIF....|\0\0\0\0)\Z", re.DOTALL)
_BYTE_ORDERS = b"II*\0", b"MM\0*"
_POINTER, _WRITTEN, _TAKEN, _FRACTION = 0x8769, 0x0132, 0x9003, 0x9291
_MAKE, _MODEL, _SERIAL = 0x010F, 0x0110, 0xA431
_WANTED = {_WRITTEN, _TAKEN, _FRACTION, _MAKE, _MODEL, _SERIAL}
_MOST_ENTRIES, _LONGEST_TEXT = 500, 64


@dataclass(frozen=True)
class Exif:
    taken: datetime | None = None
    # When its file was last written, by the camera or by an editor.
    written: datetime | None = None
    # The camera's make, model and serial number, as far as they are stated.
    device: str = ""


def _find(data: bytes) -> int | None:
    """The first block. A thumbnail or a maker's note may hold another."""
    starts = (
        found.start() for mark in _BYTE_ORDERS for found in re.finditer(re.escape(mark), data)
    )
    return min((at for at in starts if _LEAD.search(data, max(0, at - 8), at)), default=None)


async def _block(host: Files, path: str, head: bytes) -> int | None:
    """Where the block begins. A TIFF file is one itself."""
    if head.startswith(_BYTE_ORDERS):
        return 0
    if (found := _find(head)) is not None or head.startswith((b"\xff\xd8", b"BM")):
        return found
    for start in {max(0, host.size(path) - END_BYTES), 0}:
        if (found := _find(await host.part(path, start, END_BYTES))) is not None:
            return start + found
    return None


async def _texts(host: Files, path: str) -> dict[int, str]:
    """The wanted tags of the first directory and of the EXIF one, as far as the file reaches."""
    held, first = await host.part(path, 0, HEAD_BYTES), 0
    texts: dict[int, str] = {}
    if (block := await _block(host, path, held)) is None:
        return texts

    async def read(offset: int, count: int) -> bytes:
        nonlocal held, first
        start = block + offset
        if not first <= start <= first + len(held) - count:
            held, first = await host.part(path, start, HEAD_BYTES), start
        return held[start - first : start - first + count]

    order = "<" if await read(0, 2) == b"II" else ">"
    with suppress(struct.error):
        directories = list(struct.unpack(order + "I", await read(4, 4)))
        for start in directories:
            (count,) = struct.unpack(order + "H", await read(start, 2))
            entries = await read(start + 2, 12 * min(count, _MOST_ENTRIES))
            for at in range(0, len(entries), 12):
                tag, kind, length, value = struct.unpack_from(order + "HHII", entries, at)
                if tag == _POINTER and len(directories) == 1:
                    directories.append(value)
                elif kind == 2 and tag in _WANTED:
                    offset = start + at + 10 if length <= 4 else value
                    text = await read(offset, min(length, _LONGEST_TEXT))
                    texts[tag] = text.decode("latin-1").strip("\0 ")
    return texts


async def read_exif(host: Files, path: str) -> Exif:
    texts = await _texts(host, path)
    fraction = texts.get(_FRACTION, "")[:6]
    taken = texts.get(_TAKEN, "") + (f".{fraction}" if fraction.isdecimal() else "")
    device = " ".join(filter(None, map(texts.get, (_MAKE, _MODEL, _SERIAL))))
    # Without seconds, a date was cut off.
    moments = (
        time_in(text) if len(text) > 18 else None for text in (taken, texts.get(_WRITTEN, ""))
    )
    return Exif(next(moments), next(moments), device)
