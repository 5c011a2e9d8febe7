"""Long videos from a short one."""

from pathlib import Path

import av


def looped(source: Path, path: Path, times: int) -> int:
    """The same frames again and again, without encoding. Gives their number."""
    with av.open(str(path), "w") as out:
        for turn in range(times):
            with av.open(str(source)) as original:
                stream = original.streams.video[0]
                copy = out.streams.video[0] if turn else out.add_stream_from_template(stream)
                shift, frames = turn * (stream.duration or 0), stream.frames
                for packet in original.demux(stream):
                    if packet.pts is not None and packet.dts is not None:
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = copy
                        out.mux(packet)
    return frames * times
