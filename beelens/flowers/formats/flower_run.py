"""A scanned recording as JSON, as the command line saves it and the app opens it."""

import json
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

import numpy as np

from beelens.core.errors import InputError
from beelens.core.messages import Message, recognised, restored, stored
from beelens.core.ports import MAX_SCENE_PIXELS
from beelens.flowers.analysis import Scan
from beelens.flowers.cameras import Camera, Flower
from beelens.flowers.recordings import Recording
from beelens.flowers.sightings import COLUMNS, Part, Sightings

Json = dict[str, Any]
KIND, FORMAT, SUFFIX = "beelens flowers", 1, ".flowers.json"
MAX_BYTES = 300_000_000
MAX_FRAMES = 5_000_000
NOT_A_RUN = Message("flowers.not_a_run")


@dataclass(frozen=True)
class Run:
    scan: Scan
    camera: Camera
    # JPEG files: a frame of the scene, and per part the crops of its sightings. Empty for none.
    backdrop: bytes
    sheets: Sequence[bytes]
    # Whether the camera's start is this recording's.
    first: bool = True


def _cause(record: Any) -> str:
    """beelens 0.2.0 stored the sentence."""
    if isinstance(record, dict):
        cause: str = restored(record)
        return cause
    return recognised(recognised(str(record), "media"), "flowers")


def from_part(part: Part) -> Json:
    rows = b64encode(part.sightings.rows.astype("<f4").tobytes()).decode()
    ends = {"first": part.first, "stop": part.stop}
    unread = [(frame, stored(cause)) for frame, cause in part.unread.items()]
    return ends | {"rows": rows, "unread": unread, "bee_size": part.bee_size}


def to_part(record: Json) -> Part:
    rows = np.frombuffer(b64decode(record["rows"]), "<f4").astype(float).reshape(-1, COLUMNS)
    unread = {int(frame): _cause(reason) for frame, reason in record["unread"]}
    return Part(
        int(record["first"]), int(record["stop"]), Sightings(rows), unread, record["bee_size"]
    )


def from_recording(recording: Recording) -> Json:
    return vars(recording) | {"problem": stored(recording.problem)}


def to_recording(record: Json) -> Recording:
    name, camera, folder = (str(record[key]) for key in ("name", "camera", "folder"))
    (width, height), stamps, started = (
        map(int, record["size"]),
        record["stamps"],
        record.get("started"),
    )
    return Recording(
        *(name, camera, folder, list(map(str, record["files"]))),
        stamps=stamps and list(map(float, stamps)),
        jumps=list(map(int, record.get("jumps", ()))),
        started=started and datetime.fromisoformat(started).isoformat(),
        id=str(record.get("id", "")),
        frames=int(record["frames"]),
        size=(width, height),
        problem=_cause(record["problem"]),
    )


def to_camera(record: Json) -> Camera:
    flowers = [Flower(str(flower["name"]), flower["outline"]) for flower in record["flowers"]]
    return Camera(
        str(record["name"]), flowers, record["interval"], record["start"], record["hidden"]
    )


def from_run(run: Run) -> Json:
    return {
        "kind": KIND,
        "format": FORMAT,
        "recording": from_recording(run.scan.recording),
        "camera": asdict(run.camera),
        "first": run.first,
        "parts": [from_part(part) for part in run.scan.parts],
        "backdrop": b64encode(run.backdrop).decode(),
        "sheets": [b64encode(sheet).decode() for sheet in run.sheets],
    }


def write(run: Run) -> bytes:
    return json.dumps(from_run(run)).encode()


def _is_whole(run: Run) -> bool:
    recording, parts = run.scan.recording, run.scan.parts
    stamps, count = np.array(recording.stamps or [0, 1]), recording.frames
    sound = 1 < count <= MAX_FRAMES and min(recording.size) > 0 and len(run.sheets) == len(parts)
    sound &= recording.size[0] * recording.size[1] <= MAX_SCENE_PIXELS
    sound &= recording.is_video or len(recording.files) == count
    sound &= bool(recording.files) and all(0 <= frame < count for frame in recording.jumps)
    sound &= recording.stamps is None or len(stamps) == count
    sound &= bool(0 <= stamps[0] < stamps[-1] < 1e10 and (np.diff(stamps) >= 0).all())
    for part, first in zip(parts, [0, *(part.stop for part in parts)], strict=False):
        rows = part.sightings.rows
        sound &= first == part.first < part.stop <= count and bool(np.isfinite(rows).all())
        sound &= bool((abs(part.sightings.centre) < 2 * max(64, *recording.size)).all())
        sound &= bool((part.sightings.size > 0).all() and (np.diff(rows[:, 0]) >= 0).all())
        sound &= all(first <= frame < part.stop for frame in (*part.unread, *rows[:, 0].tolist()))
    return sound


def read(data: bytes) -> Run:
    try:
        record = json.loads(data)
        if record["kind"] == KIND and record["format"] > FORMAT:
            raise InputError(Message("flowers.newer"))
        scan = Scan(to_recording(record["recording"]), list(map(to_part, record["parts"])))
        sheets = list(map(b64decode, record["sheets"]))
        run = Run(
            scan,
            to_camera(record["camera"]),
            b64decode(record["backdrop"]),
            sheets,
            bool(record["first"]),
        )
        if record["kind"] == KIND and _is_whole(run):
            return run
    except (
        ValueError,
        KeyError,
        TypeError,
        IndexError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise InputError(NOT_A_RUN) from error
    raise InputError(NOT_A_RUN)
