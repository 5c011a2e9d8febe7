"""The wing job's parts, for the parity suite and the benchmarks."""

from beelens.browser.bridge import Report
from beelens.browser.host import BrowserHost
from beelens.browser.records import Json
from beelens.browser.scenes import as_json
from beelens.core.ports import Outputs
from beelens.core.views import View, letterbox
from beelens.wings import job, measure


async def take(host: BrowserHost, report: Report[None], views: list[View]) -> list[bytes]:
    picture = await host.open("a")
    taken = [(await picture.handle.take(as_json(view))).data.to_bytes() for view in views]
    await picture.close()
    return taken


async def infer(host: BrowserHost, report: Report[None], model: str, view: View) -> Outputs:
    picture = await host.open("a")
    [outputs] = await picture.run(model, [view])
    await picture.close()
    return outputs


async def without_crops(host: BrowserHost, report: Report[Json], paths: list[str]) -> None:
    async def keep(reading: job.Reading) -> None:
        await report({"wings": reading.wings})

    await job.run(host, paths, keep)


async def letterboxed(host: BrowserHost, report: Report[Json], paths: list[str]) -> None:
    """The published way: one pass over a cropped wing in standard orientation, and no more."""
    waiting = iter(paths)

    async def work() -> None:
        for path in waiting:
            picture = await host.open(path)
            view, scale = letterbox(picture.size, measure.CANVAS)
            [outputs] = await picture.run(measure.MODEL, [view])
            await report({"wings": [outputs["points"].reshape(-1, 2) / scale]})
            await picture.close()

    await job.side_by_side(host, work)
