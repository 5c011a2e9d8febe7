"""Where bees were seen, over a frame of the scene, as one SVG file."""

from base64 import b64encode
from html import escape

import numpy as np

from beelens.flowers.analysis import Analysis

# Marks closer than this share of the picture's width are drawn as one.
GRAIN = 1 / 320
LEGEND = "Dot: a bee on a visit. Cross: any other bee."


def marks(analysis: Analysis) -> str:
    """SVG elements in the picture's pixels."""
    unit, sightings = max(analysis.recording.size) * GRAIN, analysis.scan.sightings
    visiting = np.full(len(sightings), False)
    visiting[[index for visit in analysis.counted for index in visit.seen]] = True
    reach = 1.3 * unit

    def path(chosen: np.ndarray, shape: str, colour: str, width: float) -> str:
        cells = sorted(set(map(tuple, (sightings.centre[chosen] / unit).round().tolist())))
        steps = "".join(f"M{x * unit:.1f} {y * unit:.1f}{shape}" for x, y in cells)
        inks = (("#000", width + 0.7 * unit), (colour, width))
        return "".join(f'<path d="{steps}" stroke="{c}" stroke-width="{w:.1f}"/>' for c, w in inks)

    cross = f"m{-reach:.1f} 0h{2 * reach:.1f}m{-reach:.1f} {-reach:.1f}v{2 * reach:.1f}"
    drawn = [
        path(analysis.bees & ~visiting, cross, "#7fd4ff", 0.6 * unit),
        path(visiting, "h0.01", "#ff7a1a", 2.4 * unit),
    ]
    for flower in analysis.camera.flowers:
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in flower.outline)
        for colour, width in (("#000", 1.1), ("#fff", 0.5)):
            drawn.append(
                f'<polygon points="{points}" stroke="{colour}" stroke-width="{width * unit:.1f}"/>'
            )
        count = sum(visit.flower == flower.name for visit in analysis.counted)
        x, y = np.min(flower.outline, 0).tolist()
        drawn.append(_label(f"{flower.name}: {count}", x, max(y - unit, 6 * unit), unit))
    drawn.append(_label(LEGEND, 2 * unit, analysis.recording.size[1] - 2 * unit, unit))
    return f'<g fill="none" stroke-linecap="round" stroke-linejoin="round">{"".join(drawn)}</g>'


def _label(words: str, x: float, y: float, unit: float) -> str:
    printable = "".join(letter for letter in words if letter.isprintable())
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" font-family="sans-serif" font-size="{6 * unit:.1f}" '
        f'fill="#fff" stroke="#000" stroke-width="{1.2 * unit:.1f}" paint-order="stroke">'
        f"{escape(printable)}</text>"
    )


def document(analysis: Analysis, backdrop: bytes) -> bytes:
    """`backdrop` is a JPEG file."""
    width, height = analysis.recording.size
    size, picture = f'width="{width}" height="{height}"', b64encode(backdrop).decode()
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" {size}>'
        f'<image {size} preserveAspectRatio="none" href="data:image/jpeg;base64,{picture}"/>'
        f"{marks(analysis)}</svg>"
    ).encode(errors="replace")
