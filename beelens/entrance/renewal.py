"""Which calibration holds for each part of a video: it is renewed when light or view change."""

from dataclasses import replace

from beelens.core.ports import Host, Scene, Video
from beelens.entrance import calibrate, thumbnails, visibility
from beelens.entrance.calibration import Calibration, signature_view
from beelens.entrance.chunk import Chunk

# The seconds of a file, from the present on, over which the teacher's frames are spread.
WINDOW = 30
# A calibration lasts at least as long as the recording has, within these seconds. That bounds the
# teacher's share of the work where the view never settles, or there are no bees.
SHORTEST_LIFE, LONGEST_LIFE = 16, 120


async def _made(host: Host, video: Video, start: float, length: float | None) -> Calibration:
    span = min(WINDOW, (video.duration or 0) - start)

    async def sample(number: int) -> Scene:
        # The middle first, since a camera takes a moment to settle.
        share = ((number * 3 + 4) % calibrate.FRAMES + 0.5) / calibrate.FRAMES
        return (await video.frame_at(max(0, start + share * span))).scene

    return await calibrate.calibrate(host, video.size, sample, length)


async def first(
    host: Host, video: Video, after: Chunk | None, known: Calibration | None
) -> Calibration:
    """That of the run to resume, or the hive's `known` one if it suits, or else a new one."""
    known, start = (after.calibration, after.end) if after else (known, 0)
    if known and known.key == calibrate.key(host, video.size):
        if after and video.duration:
            return known
        scene = (await video.frame_at(min(start + 2, video.duration or 0))).scene
        try:
            if known.well_founded and known.suits(await scene.read(signature_view(video.size))):
                return replace(known, time=start)
        finally:
            scene.close()
    return replace(await _made(host, video, start, None), time=start)


async def renewed(
    host: Host, video: Video, current: Calibration, scene: Scene, time: float
) -> Calibration:
    """The calibration from this frame on."""
    if time < current.time + min(max(current.time, SHORTEST_LIFE), LONGEST_LIFE):
        return current
    same = current.suits(await scene.read(signature_view(video.size)))
    # With a few bees the scale is known, and a better fit can wait.
    usable = current.trusted and current.bees > 0 and time < current.time + LONGEST_LIFE
    if same and (current.well_founded or usable):
        return current
    if not visibility.usable(await scene.read(thumbnails.thumbnail(video.size))):
        return current
    new = await _made(host, video, time, current.length)
    return replace(
        current if same and new.bees < current.bees and current.trusted else new, time=time
    )
