"""Files in memory, and pictures that are no more than their EXIF block."""

import struct
from datetime import datetime, timedelta

START = datetime(2025, 5, 1, 11, 59, 30)


def at(seconds):
    return START + timedelta(seconds=seconds)


class Memory(dict):
    def size(self, path):
        return len(self[path])

    async def part(self, path, start, count):
        return self[path][start : start + count]


def finish(work):
    """Files in memory never wait, and Pyodide's loop cannot be run from inside a test."""
    try:
        work.send(None)
    except StopIteration as end:
        return end.value
    raise AssertionError("it waited")


def tiff(taken, serial="", order="<", pixels=b""):
    texts = {0x9003: f"{taken:%Y:%m:%d %H:%M:%S}\0".encode()}
    texts |= {0x9291: f"{taken.microsecond // 1000:03}\0".encode()} if taken.microsecond else {}
    texts |= {0xA431: f"{serial}\0".encode()} if serial else {}
    first = 8 + len(pixels)
    entries, values = b"", b""
    for tag, text in texts.items():
        offset = struct.pack(order + "I", first + 24 + 12 * len(texts) + len(values))
        entries += struct.pack(order + "HHI4s", tag, 2, len(text), offset if text[4:] else text)
        values += text
    head = (b"II*\0" if order == "<" else b"MM\0*") + struct.pack(order + "I", first) + pixels
    directories = struct.pack(order + "HHHIIIH", 1, 0x8769, 4, 1, first + 18, 0, len(texts))
    return head + directories + entries + bytes(4) + values


def jpeg(taken, content="", serial=""):
    block = b"\xff\xe1..Exif\0\0" + tiff(taken, serial) if taken else b""
    return b"\xff\xd8" + block + str(content).encode()
