"""A first look into a source: how many frames it has, and of what size."""

from collections import Counter
from contextlib import aclosing

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.core.ports import Host
from beelens.core.views import Size
from beelens.flowers.recordings import Recording, Source
from beelens.media.clips import join

# The frames' size is that of most of this many pictures.
SIZE_VOTES = 5


async def _size(host: Host, source: Source) -> Size:
    sizes: list[Size] = []
    problem, step = "", -(-len(source.files) // SIZE_VOTES)
    for offset in range(step):
        for file in source.files[offset::step]:
            try:
                scene = await host.open_scene(source.path(file))
            except InputError as error:
                problem = Message("flowers.no_picture", file=file, problem=error.message)
                continue
            sizes.append((scene.size[0], scene.size[1]))
            scene.close()
        if len(sizes) > SIZE_VOTES // 2:
            break
    if not sizes:
        raise InputError(problem)
    return Counter(sizes).most_common(1)[0][0]


async def _video(host: Host, source: Source) -> Recording:
    video = await join(host, source.paths)
    try:
        last = await video.frame_at(video.duration or 0)
        last.scene.close()
        async with aclosing(video.frames(last.time)) as frames:
            async for last in frames:
                last.scene.close()
        return Recording(
            **vars(source), frames=last.index + 1, size=video.size, problem=video.problem
        )
    finally:
        await video.close()


async def survey(host: Host, source: Source) -> Recording:
    if source.is_video:
        recording = await _video(host, source)
    else:
        size = await _size(host, source)
        recording = Recording(**vars(source), frames=len(source.files), size=size)
    if recording.frames < 2:
        raise InputError(Message("flowers.single_picture"))
    return recording
