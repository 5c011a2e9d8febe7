"""Axes and marks in SVG. Colours come from classes in `report.css`."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

WIDTH, HEIGHT = 360, 250
LEFT, RIGHT, TOP, BOTTOM = 44, 14, 10, 40
Range = tuple[float, float]


def figure(title: str, marks: Iterable[str], caption: str) -> str:
    return (
        f'<figure><h3>{escape(title)}</h3><svg viewBox="0 0 {WIDTH} {HEIGHT}" role="group" '
        f'aria-label="{escape(title)}">{"".join(marks)}</svg>'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
    )


def text(x: float, y: float, words: str, kind: str = "") -> str:
    return f'<text class="{kind}" x="{x:.1f}" y="{y:.1f}">{escape(words)}</text>'


def line(points: Iterable[Sequence[float]], kind: str) -> str:
    return f'<polyline class="{kind}" points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}"/>'


def dot(x: float, y: float, radius: float, kind: str) -> str:
    return f'<circle class="{kind}" cx="{x:.1f}" cy="{y:.1f}" r="{radius}"/>'


def padded(values: Sequence[float]) -> Range:
    margin = 0.08 * (max(values) - min(values)) or 0.5
    return min(values) - margin, max(values) + margin


def ticks(span: Range, least_step: float = 0) -> list[tuple[float, str]]:
    rough = max((span[1] - span[0]) / 6, least_step)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    multiples = range(math.ceil(span[0] / step), math.floor(span[1] / step) + 1)
    return [(n * step, f"{n * step:g}") for n in multiples]


@dataclass(frozen=True)
class Axes:
    across: Range
    up: Range

    def at(self, x: float, y: float) -> tuple[float, float]:
        """Values beyond the axes stay on their edge."""
        right = min(max((x - self.across[0]) / (self.across[1] - self.across[0]), 0), 1)
        high = min(max((y - self.up[0]) / (self.up[1] - self.up[0]), 0), 1)
        return LEFT + right * (WIDTH - LEFT - RIGHT), HEIGHT - BOTTOM - high * (
            HEIGHT - TOP - BOTTOM
        )

    def box(self, across: Range, up: Range, kind: str) -> str:
        (x0, y0), (x1, y1) = self.at(across[0], up[1]), self.at(across[1], up[0])
        size = f'width="{x1 - x0:.1f}" height="{y1 - y0:.1f}"'
        return f'<rect class="{kind}" x="{x0:.1f}" y="{y0:.1f}" {size}/>'

    def frame(
        self,
        names: tuple[str, str],
        across: list[tuple[float, str]] | None = None,
        up: list[tuple[float, str]] | None = None,
    ) -> list[str]:
        marks = [self.box(self.across, self.up, "frame")]
        for value, label in across or ticks(self.across):
            x, y = self.at(value, self.up[0])
            marks += [line([(x, y), (x, y + 4)], "frame"), text(x, y + 16, label)]
        for value, label in up or ticks(self.up):
            x, y = self.at(self.across[0], value)
            marks += [line([(x, y), (WIDTH - RIGHT, y)], "grid"), text(x - 5, y + 4, label, "end")]
        upright = text(-(HEIGHT - BOTTOM + TOP) / 2, 12, names[1])
        below = text((WIDTH + LEFT - RIGHT) / 2, HEIGHT - 6, names[0])
        return [*marks, below, f'<g transform="rotate(-90)">{upright}</g>']
