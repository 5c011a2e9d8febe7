"""The report's four charts."""

from collections.abc import Iterator, Mapping
from html import escape

import numpy as np

from beelens.core import plot
from beelens.core.geometry import Floats
from beelens.core.plot import Axes
from beelens.wings import shape
from beelens.wings.anatomy import VEINS
from beelens.wings.classifier import Classification
from beelens.wings.colony import Colony, ruttner_classes, ruttner_edge
from beelens.wings.standards import Standard, can_judge
from beelens.wings.wing import Wing

# The radius, in deviations, of an ellipse that holds 95% of a class in two dimensions.
_ELLIPSE = 2.448
# Beyond so many wings, their landmarks would only blot the mean shape.
_SHAPES_DRAWN = 60


def histogram(colony: Colony) -> str:
    counts = ruttner_classes(colony.values("cubital_index"))
    # Cubital indices from 1 to 4 are always shown, so that colonies compare at a glance.
    first, last = min([0, *counts]), min(max([17, *counts]) + 1, 29)
    axes = Axes((first, last), (0, max(counts.values(), default=1) * 1.1))
    edges = [(float(step), f"{ruttner_edge(step):.2f}") for step in range(first, last + 1, 3)]
    marks = axes.frame(("Cubital index", "Wings"), edges, plot.ticks(axes.up, least_step=1))
    marks += [axes.box((step + 0.06, step + 0.94), (0, n), "bar") for step, n in counts.items()]
    caption = "Wings in each of Ruttner's classes. Two separate peaks can point to mixed descent."
    return plot.figure("Cubital index", marks, caption)


def scatter(colony: Colony, standard: Standard | None, links: Mapping[Wing, str]) -> str:
    wings = [wing for wing in colony.used if can_judge(wing.indices)]
    axes = Axes(
        plot.padded([-6, 6, *(wing.indices.discoidal_shift for wing in wings)]),
        plot.padded([1.2, 3, *(wing.indices.cubital_index for wing in wings)]),
    )
    marks = axes.frame(("Discoidal shift (°)", "Cubital index"))
    caption = "Each point is a wing, and opens it."
    if standard:
        marks.append(axes.box(standard.discoidal_shift, standard.cubital_index, "limits"))
        caption += f" The box is the {standard.name} limits."
        caption += " Filled points meet them, and the Hantel limits too."
    for wing in wings:
        place = axes.at(wing.indices.discoidal_shift, wing.indices.cubital_index)
        kind = "wing" if not standard or standard.admits(wing.indices) else "wing outside"
        marks.append(
            f'<a href="{escape(links[wing])}">'
            f"<title>{escape(wing.file)}, wing {wing.number}</title>"
            f"{plot.dot(*place, 9, 'target')}{plot.dot(*place, 3.5, kind)}</a>"
        )
    return plot.figure("Cubital index and discoidal shift", marks, caption)


def mean_shape(colony: Colony, mean: Floats) -> str:
    scale = (plot.WIDTH - 30) / np.ptp(mean[:, 0])
    middle = (mean.min(0) + mean.max(0)) / 2

    def placed(points: Floats) -> list[list[float]]:
        return ((points - middle) * (scale, -scale) + (plot.WIDTH / 2, plot.HEIGHT / 2)).tolist()  # type: ignore[no-any-return]

    own = shape.fit(colony.shapes[:_SHAPES_DRAWN], mean).reshape(-1, 2)
    cloud = "".join(f"M{x:.1f} {y:.1f}h0" for x, y in placed(own))
    points = placed(mean)
    marks = [f'<path class="cloud" d="{cloud}"/>']
    marks += [plot.line([points[a - 1], points[b - 1]], "vein") for a, b in VEINS]
    for number, (x, y) in enumerate(points, 1):
        marks += [plot.dot(x, y, 2, "mean"), plot.text(x - 4, y - 6, str(number), "small")]
    caption = f"The Procrustes mean of {len(colony.shapes)} wings, over their own landmarks."
    return plot.figure("Mean shape", marks, caption)


def _ellipses(result: Classification) -> Iterator[Floats]:
    angles = np.linspace(0, 2 * np.pi, 41)
    circle = _ELLIPSE * np.column_stack([np.cos(angles), np.sin(angles)])
    for centre, covariance in zip(
        result.classifier.centres[:, :2], result.classifier.covariances, strict=True
    ):
        yield centre + circle @ np.linalg.cholesky(covariance[:2, :2]).T


def discriminants(result: Classification) -> str:
    ellipses, colony = list(_ellipses(result)), result.scores[:2]
    across, up = np.vstack([*ellipses, colony]).T.tolist()
    axes = Axes(plot.padded(across), plot.padded(up))
    marks = axes.frame(("First discriminant", "Second discriminant"))
    for label, ellipse in zip(result.classifier.classes, ellipses, strict=True):
        x, y = axes.at(*ellipse[ellipse[:, 0].argmin()])
        marks += [
            plot.line((axes.at(*p) for p in ellipse), "class"),
            plot.text(x + 12, y + 5, label, "label"),
        ]
    marks.append(plot.dot(*axes.at(*colony), 5.5, "wing"))
    caption = (
        "The dot is this colony. Each ring holds 95% of a lineage's reference colonies. A third "
        "discriminant also counts."
    )
    return plot.figure(result.classifier.name, marks, caption)
