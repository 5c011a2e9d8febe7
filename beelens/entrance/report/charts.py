"""The entrance's charts: headings, traffic, where the bees are, and day beside day."""

import math
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Sequence
from html import escape

import numpy as np

from beelens.core import plot
from beelens.core.geometry import Floats
from beelens.core.plot import Axes
from beelens.entrance import words
from beelens.entrance.minutes import Minute
from beelens.entrance.overlay import Drawing, rose_petals
from beelens.entrance.surges import Day
from beelens.entrance.tally import Traffic

# A bar is the shortest of these seconds that leaves no more than so many bars.
_BAR_SECONDS, _BARS = (2, 5, 10, 20, 60, 120, 300, 600, 1800, 3600, 6 * 3600, 24 * 3600), 40
_DAYS_DRAWN = 14


def frame(result: Traffic, jpeg: bytes | None, drawing: Drawing) -> str:
    """Without a picture, the drawing stands on grey."""
    width, height = result.source.size
    whole = f'width="{width}" height="{height}"'
    marks = [f'<rect {whole} fill="#555"/>']
    if jpeg:
        source = f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
        marks.append(f'<image {whole} preserveAspectRatio="none" href="{source}"/>')
    marks += [
        f'<g fill="none" stroke="{s.colour}" stroke-width="{s.width:.1f}">'
        f"{plot.line(s.points, '')}</g>"
        for s in drawing.strokes
    ]
    marks += [
        f'<text x="{t.x:.1f}" y="{t.y + t.size:.1f}" stroke="#000" stroke-width="{t.size / 5:.1f}" '
        f'paint-order="stroke" style="fill:{t.colour};font-size:{t.size:.0f}px;text-anchor:start">'
        f"{escape(t.text)}</text>"
        for t in drawing.labels
    ]
    caption = "Some of the bees' tracks, each with a ring at its end. "
    if result.layout.entrance is not None:
        caption += "Green went in, and blue came out. The orange outline must be on the opening."
    elif result.guess is not None:
        caption += "The orange outline is only a guess at the entrance."
    return (
        f'<figure><svg viewBox="0 0 {width} {height}" style="max-height:70vh" role="img" '
        f'aria-label="The entrance"><svg {whole}>{"".join(marks)}</svg></svg>'
        f"<figcaption>{caption}</figcaption></figure>"
    )


def rose(headings: Floats) -> str:
    (x, y), radius, petals = (plot.WIDTH / 2, plot.HEIGHT / 2), 100, rose_petals(headings)
    marks = [plot.dot(x, y, radius, "frame")]
    marks += [plot.line(outline * radius + (x, y), "bar") for _, outline in petals]
    sides = {"up": (0, -108), "right": (120, 4), "down": (0, 116), "left": (-116, 4)}
    marks += [plot.text(x + across, y + down, name) for name, (across, down) in sides.items()]
    most = max((count for count, _ in petals), default=0)
    caption = f"Which way the bees face in the picture. The rim is {words.counted(most, 'bee')}."
    return plot.figure("Headings", marks, caption if petals else "No bee has a heading.")


def _observed(result: Traffic, start: float, end: float) -> float:
    """The seconds between two times that were counted."""
    minutes = result.minutes[int(start // 60) : math.ceil(end / 60)]
    if end - start >= 60:
        return sum(minute.seconds for minute in minutes if not minute.gap)
    if any(minute.gap for minute in minutes):
        return 0
    return sum(max(0, min(end, last) - max(start, first)) for first, last in result.watched)


def traffic(result: Traffic) -> str:
    step = next((s for s in _BAR_SECONDS if result.end <= s * _BARS), _BAR_SECONDS[-1])
    bars = int(result.end // step) + 1
    counts = Counter((int(e.time // step), e.direction) for e in result.events if not e.zone)
    most = max(counts.values(), default=1) * 1.15
    axes = Axes((0, bars * step), (-most, most))
    times = [
        (float(t), words.clock(t)) for t in range(0, bars * step + 1, step * math.ceil(bars / 5))
    ]
    heights = [(value, label.lstrip("-")) for value, label in plot.ticks(axes.up, least_step=1)]
    marks = axes.frame(("Time in the recording", "Bees out, below, and in, above"), times, heights)
    surging = {int(m.start + s) // step for m in result.minutes if m.surge for s in range(60)}
    for bar in range(bars):
        start, entered, left = bar * step, counts[bar, "in"], counts[bar, "out"]
        whole, inner = (start, start + step), (start + 0.1 * step, start + 0.9 * step)
        seconds = _observed(result, *whole)
        says = f"{entered} in, {left} out" if seconds else "no count"
        shapes = [axes.box(inner, (0, entered), "bar"), axes.box(inner, (-left, 0), "mean")]
        if seconds < 0.8 * (min(whole[1], result.end) - start):
            shapes.insert(0, axes.box(whole, axes.up, "class"))
            says += f", {seconds:.0f} s observed" if seconds else ""
        if bar in surging:
            shapes.append(plot.text(axes.at(start + step / 2, 0)[0], plot.TOP + 12, "▲", "small"))
            says += ", a surge"
        marks.append(
            f'<g data-time="{start}" tabindex="0" role="button"><title>{words.clock(start)}: {says}'
            f"</title>{''.join(shapes)}{axes.box(whole, axes.up, 'target')}</g>"
        )
    span = words.counted(step, "second") if step < 60 else words.counted(step // 60, "minute")
    caption = f"Each bar is {span}. Time in a grey box was not counted, or only in part."
    return plot.figure("Traffic", marks, caption + (" ▲ marks a surge." if surging else ""))


def heat_map(result: Traffic) -> str:
    size, heat = np.array(result.source.size), result.heat
    scale = min((plot.WIDTH - 4) / size[0], (plot.HEIGHT - 4) / size[1])
    corner = ((plot.WIDTH, plot.HEIGHT) - size * scale) / 2
    cell = scale * size.max() / max(heat.shape)
    marks = []
    for row, column in zip(*np.nonzero(heat), strict=True):
        x, y = corner + cell * np.array([column, row])
        marks.append(
            f'<rect fill="var(--accent)" x="{x:.1f}" y="{y:.1f}" width="{cell:.1f}" '
            f'height="{cell:.1f}" opacity="{(heat[row, column] / heat.max()) ** 0.4:.2f}"/>'
        )
    picture = size * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    outlines = (picture, "frame"), (result.layout.ramp, "frame"), (result.layout.entrance, "limits")
    for points, kind in outlines:
        if points is not None:
            marks.append(plot.line(np.vstack([points, points[:1]]) * scale + corner, kind))
    caption = "The stronger the colour, the more time bees spent there. The entrance is dashed."
    return plot.figure("Where the bees were", marks, caption)


def days(recordings: Sequence[Day]) -> str:
    """A pair of bars for each date. A recording without a start time stands alone."""
    groups: dict[tuple[str, str], list[Minute]] = defaultdict(list)
    for day in recordings:
        for minute in day.minutes:
            clock = day.clock(minute.start)
            key = (
                (f"{clock:%F}", f"{clock.day} {clock:%b}") if clock else (f"?{day.name}", day.name)
            )
            groups[key] += [] if minute.gap else [minute]
    shown = sorted(groups)[-_DAYS_DRAWN:]
    rates = {
        (key, way): 60 * sum(m.count(way) or 0 for m in groups[key]) / seconds
        for key in shown
        if (seconds := sum(minute.seconds for minute in groups[key]))
        for way in ("in", "out")
    }
    axes = Axes((0, max(len(shown), 1)), (0, 1.1 * max([1, *rates.values()])))
    names = [(n + 0.5, key[1][:8]) for n, key in enumerate(shown)][:: math.ceil(axes.across[1] / 6)]
    marks = axes.frame(("Day", "Bees a minute"), names or [(0.0, "")])
    for n, key in enumerate(shown):
        says, shapes = "no count", axes.box((n + 0.1, n + 0.9), axes.up, "class")
        if groups[key]:
            entered, left = rates[key, "in"], rates[key, "out"]
            says = f"{entered:.1f} in and {left:.1f} out a minute"
            shapes = axes.box((n + 0.1, n + 0.5), (0, entered), "bar")
            shapes += axes.box((n + 0.5, n + 0.9), (0, left), "mean")
        marks.append(f"<g><title>{escape(key[1])}: {says}</title>{shapes}</g>")
    caption = "In on the left, out on the right, per minute that was counted. Traffic changes "
    return plot.figure("Day by day", marks, caption + "through a day, so film at the same hour.")
