"""What an H.264 stream says of itself, in its sequence parameter set (ITU-T H.264, 7.3.2.1)."""

import re
from contextlib import suppress
from dataclasses import dataclass

# A raw stream, or a transport stream, has the first set within this many bytes.
HEAD_BYTES = 1 << 16
_SET = re.compile(rb"\0\0\x01[\x27\x47\x67](.{3,1024})", re.DOTALL)
_HIGH_PROFILES = {44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 244}


@dataclass(frozen=True)
class Stream:
    interlaced: bool = False
    # Frames a second. A Raspberry Pi states none unless it is told to.
    rate: float | None = None


class _Bits:
    """Reading past the end raises ValueError."""

    def __init__(self, data: bytes) -> None:
        self._bits = "".join(f"{byte:08b}" for byte in data.replace(b"\0\0\x03", b"\0\0"))

    def take(self, count: int = 1) -> int:
        taken, self._bits = self._bits[:count], self._bits[count:]
        if len(taken) < count:
            raise ValueError("the set is cut short")
        return int(taken, 2)

    def golomb(self) -> int:
        return self.take(2 * self._bits.index("1") + 1) - 1

    def skip(self, codes: int) -> None:
        for _ in range(codes):
            self.golomb()


def _skip_scaling_list(bits: _Bits, size: int) -> None:
    scale = 8
    for _ in range(size):
        code = bits.golomb()
        if not (scale := (scale + ((code + 1) // 2 if code % 2 else -code // 2)) % 256):
            return


def _rate(bits: _Bits) -> float | None:
    """From the video usability information."""
    if bits.take() and bits.take(8) == 255:
        bits.take(32)
    if bits.take():
        bits.take()
    if bits.take() and bits.take(5) & 1:
        bits.take(24)
    bits.skip(2 * bits.take())
    if not bits.take():
        return None
    tick, scale = bits.take(32), bits.take(32)
    return scale / (2 * tick) if tick else None


def _parse(bits: _Bits) -> Stream:
    profile = bits.take(24) >> 16
    bits.skip(1)
    if profile in _HIGH_PROFILES:
        full_chroma = bits.golomb() == 3
        if full_chroma:
            bits.take()
        bits.skip(2)
        for number in range((12 if full_chroma else 8) * (bits.take(2) & 1)):
            if bits.take():
                _skip_scaling_list(bits, 16 if number < 6 else 64)
    bits.skip(1)
    if (ordering := bits.golomb()) == 0:
        bits.skip(1)
    elif ordering == 1:
        bits.take()
        bits.skip(2)
        bits.skip(bits.golomb())
    bits.skip(1)
    bits.take()
    bits.skip(2)
    interlaced = not bits.take()
    bits.take(1 + interlaced)
    bits.skip(4 * bits.take())
    return Stream(interlaced, _rate(bits) if bits.take() else None)


def describe(head: bytes, raw: bool = True) -> Stream:
    """Of a raw stream or a transport stream. Other files keep the set in another form."""
    if (raw or b"\x47" in head[:5:4]) and (found := _SET.search(head)):
        with suppress(ValueError):
            return _parse(_Bits(found[1]))
    return Stream()
