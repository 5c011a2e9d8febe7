"""IdentiFly's `.dw.png`: a PNG whose text chunk holds whole-pixel landmarks, y down."""

import struct
import zlib
from collections.abc import Iterator

import numpy as np

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.wings.anatomy import LANDMARKS
from beelens.wings.wing import Wing

SIGNATURE = b"\x89PNG\r\n\x1a\n"
KEYWORD = b"IdentiFly\0"
# A real chunk is under 300 bytes.
MAX_TEXT_BYTES = 1 << 16


def _chunks(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    position = len(SIGNATURE)
    while position + 12 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, position)
        yield kind, memoryview(data)[position + 8 : position + 8 + length]
        position += length + 12


def chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def _text(data: bytes) -> str:
    for kind, body in _chunks(data):
        if kind in (b"tEXt", b"zTXt", b"iTXt") and body[: len(KEYWORD)] == KEYWORD:
            text, compressed = bytes(body[len(KEYWORD) :]), kind == b"zTXt"
            if kind == b"iTXt":
                text, compressed = text[2:].split(b"\0", 2)[-1], text[:1] == b"\1"
            elif compressed:
                text = text[1:]
            if compressed:
                text = zlib.decompressobj().decompress(text, MAX_TEXT_BYTES)
            return text.decode("latin-1")
    return ""


def read(name: str, data: bytes) -> Wing | None:
    """The wing that the file holds, or None for a picture without landmarks."""
    if not data.startswith(SIGNATURE):
        return None
    try:
        fields = dict(part.strip().split(":", 1) for part in _text(data).split(";") if ":" in part)
        values = np.array(fields.get("landmarks", "").split(), dtype=float)
        resolution = float(fields.get("resolution") or 0)
    except (ValueError, zlib.error) as error:
        raise InputError(Message("wings.dw-damaged")) from error
    if not values.size:
        return None
    if values.size != 2 * LANDMARKS:
        raise InputError(Message("wings.dw-count", found=f"{values.size / 2:g}", needed=LANDMARKS))
    landmarks = values.reshape(-1, 2)
    landmarks[(landmarks == -1).all(1)] = np.nan
    return Wing(
        name,
        landmarks=landmarks,
        origin="imported",
        picture_size=struct.unpack_from(">II", data, 16),
        pixels_per_metre=resolution if resolution > 0 else None,
    )


def write(wing: Wing, png: bytes) -> bytes:
    """Put the wing's landmarks into a PNG that has none. They must be in that picture's pixels."""
    whole = np.nan_to_num(wing.landmarks, nan=-1).round().astype(int)
    text = f"landmarks:{' '.join(map(str, whole.ravel()))};"
    if wing.pixels_per_metre:
        text += f"resolution:{wing.pixels_per_metre:f};"
    header_end = len(SIGNATURE) + 25
    return png[:header_end] + chunk(b"tEXt", KEYWORD + text.encode()) + png[header_end:]
