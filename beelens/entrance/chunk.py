"""A few seconds of finished tracks: the unit in which a recording is stored and played back."""

import base64
import json
import struct
import zlib
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beelens.core.errors import InputError
from beelens.core.geometry import Floats
from beelens.core.messages import Message
from beelens.entrance.bees import COLUMNS, Bees
from beelens.entrance.calibration import Calibration
from beelens.entrance.ramp import Ramp

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
# Points and vectors of the plane, as x + iy.
Points = NDArray[np.complex128]

# What `visibility` measures in a thumbnail. `cells` has its detail, in so many rows and columns.
CELLS = 6, 8
LOOK = np.dtype(
    [
        ("time", "<f8"),
        ("light", "<f4"),
        ("depth", "<f4"),
        ("detail", "<f4"),
        ("cells", "<f2", CELLS),
    ]
)
Looks = NDArray[Any]

FORMAT = 1
# A minute of 300 bees at 240 frames a second would still fit.
MAX_BYTES = 300_000_000
# Scores are kept to 1/256 and pixels to 1/16, which halves a chunk's size.
_STEPS = np.array([256, *[16] * 8, 256, 256])


def rounded(rows: Floats) -> Floats:
    """Rows of `Bees` as a chunk stores them."""
    return np.asarray((rows * _STEPS).round() / _STEPS)


def as_points(xy: Floats) -> Points:
    return np.asarray(xy[..., 0] + 1j * xy[..., 1])


def as_xy(points: Points) -> Floats:
    return np.stack([points.real, points.imag], -1)


def as_affine(a: complex, b: complex) -> Floats:
    """The map z -> a z + b."""
    return np.array([[a.real, -a.imag, b.real], [a.imag, a.real, b.imag]])


def facing(bees: Bees, turn: Points) -> Points:
    """Unit vectors from stinger to head, turned by the angles of `turn`. 0 where not known."""
    body = np.nan_to_num(as_points(bees.head - bees.stinger)) * turn
    return np.asarray(body / np.maximum(abs(body), 1e-9))


def _text(array: NDArray[Any]) -> str:
    return base64.b64encode(array.tobytes()).decode()


def _array(text: str, kind: np.dtype[Any]) -> NDArray[Any]:
    return np.frombuffer(base64.b64decode(text), kind)


@dataclass(frozen=True)
class Chunk:
    """Steady pixels are those of the recording's first frame, wherever the camera has drifted."""

    # Per frame: its number, its time, and [a, b] that take its pixel z to steady pixel a z + b.
    index: Ints
    time: Floats
    drift: Points
    # Per bee in a frame, ordered by track and then time: the frame's place in the arrays above,
    # the track, whether she was seen or filled in between two sightings, and her pose.
    frame: Ints
    track: Ints
    seen: Mask
    bees: Bees
    # The highest track number that the recording has given out so far.
    last_track: int
    # A bee's length and the ramp, in steady pixels.
    length: float
    ramp: Ramp | None = None
    # The latest steady pixels at which a travelling bee appeared or vanished.
    doors: tuple[complex, ...] = ()
    # A few times a second, how much could be seen. And the last of those thumbnails, in grey.
    looks: Looks = field(default_factory=lambda: np.empty(0, LOOK))
    picture: NDArray[np.uint8] | None = None
    # Minutes without a bee, whose frames were all seen. Only each one's first and last are listed.
    abridged: bool = False
    # What its bees were found by. None for another detector's boxes.
    calibration: Calibration | None = None

    @property
    def start(self) -> float:
        return float(self.time[0])

    @property
    def end(self) -> float:
        return float(self.time[-1])

    @property
    def steps(self) -> Ints:
        """How many frames each of those listed stands for."""
        return (
            np.diff(self.index, prepend=self.index[0] - 1)
            if self.abridged
            else np.ones_like(self.index)
        )

    @property
    def places(self) -> Points:
        """Each bee's centre in steady pixels."""
        turn, shift = self.drift[self.frame].T
        return np.asarray(turn * as_points(self.bees.centre) + shift)

    def frame_at(self, time: float) -> int:
        return int(abs(self.time - time).argmin())

    def drift_at(self, time: float) -> Floats:
        """The affine map from the pixels of the frame at `time` to steady pixels."""
        return as_affine(*self.drift[self.frame_at(time)].tolist())

    def to_bytes(self) -> bytes:
        ramp = self.ramp and [self.ramp.corners.tolist(), self.ramp.score]
        doors = [(int(door.real), int(door.imag)) for door in self.doors]
        more: dict[str, Any] = {"looks": _text(self.looks), "abridged": self.abridged}
        if self.picture is not None:
            more["picture"] = len(self.picture), _text(self.picture)
        if self.calibration:
            more["calibration"] = asdict(self.calibration)
        fields = [len(self.time), self.last_track, self.length, ramp, doors, more]
        head = json.dumps(fields).encode()
        frames = np.column_stack([self.index, self.time, self.drift.real, self.drift.imag])
        rows = np.column_stack([self.frame, self.track, self.seen, self.bees.rows]).astype("<f4")
        # Like bytes side by side, column by column, deflate to a third.
        planes = np.ascontiguousarray(rows).view(np.uint8).T.tobytes()
        body = head + frames.astype("<f8").tobytes() + planes
        return struct.pack("<HI", FORMAT, len(head)) + zlib.compress(body, 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Chunk":
        try:
            version, size = struct.unpack_from("<HI", data)
            if version != FORMAT:
                raise InputError(Message("entrance.newer-tracks"))
            inflater = zlib.decompressobj()
            body = inflater.decompress(data[6:], MAX_BYTES)
            count, last_track, length, ramp, doors, *rest = json.loads(body[:size])
            more = dict(*rest)
            looks = _array(more.get("looks", ""), LOOK)
            if picture := more.get("picture"):
                picture = _array(picture[1], np.dtype(np.uint8)).reshape(picture[0], -1)
            calibration = Calibration.of(more["calibration"]) if "calibration" in more else None
            doors = tuple(complex(*door) for door in doors)
            frames = np.frombuffer(body, "<f8", 6 * count, size).reshape(count, 6)
            planes = np.frombuffer(body[size + frames.nbytes :], np.uint8)
            rows = planes.reshape(4 * (3 + COLUMNS), -1).T.copy().view("<f4").astype(np.float64)
            if not inflater.eof or not count or (rows[:, 0] >= count).any():
                raise ValueError("cut short")
            ramp = ramp and Ramp(np.array(ramp[0], np.float64), ramp[1])
        except (struct.error, zlib.error, ValueError, TypeError, KeyError) as error:
            raise InputError(Message("entrance.damaged-tracks")) from error
        index, drift = frames[:, 0].astype(np.int64), frames[:, 2:4] + 1j * frames[:, 4:]
        frame, track = rows[:, :2].astype(np.int64).T
        seen, bees = rows[:, 2] > 0, Bees.from_rows(rows[:, 3:])
        tracks = index, frames[:, 1], drift, frame, track, seen, bees, last_track, length, ramp
        return cls(*tracks, doors, looks, picture, bool(more.get("abridged")), calibration)
