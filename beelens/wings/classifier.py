"""A discriminant analysis of colonies' mean shapes."""

from dataclasses import dataclass, field

import numpy as np

from beelens.core.geometry import Floats
from beelens.core.statistics import chi_square_tail
from beelens.wings import shape

# Below this chi-square tail, a colony is said to resemble no class.
UNTYPICAL = 0.001


@dataclass(frozen=True, eq=False)
class Classification:
    classifier: "Classifier"
    scores: Floats
    # Squared Mahalanobis distances, by class.
    distances: dict[str, float]
    # The Procrustes distance to the nearest class's mean shape.
    departure: float

    @property
    def nearest(self) -> str:
        return min(self.distances, key=self.distances.__getitem__)

    @property
    def typicality(self) -> float:
        """The share of that class's colonies that lie further out. Not a share of ancestry."""
        return chi_square_tail(self.distances[self.nearest], len(self.scores))

    def distance_from_line(self, one: str, other: str) -> float:
        """Squared, to the nearest point between two classes' centres."""
        start, end = (
            self.classifier.centres[self.classifier.classes.index(c)] for c in (one, other)
        )
        line, offset = end - start, self.scores - start
        return float(((offset - np.clip(offset @ line / (line @ line), 0, 1) * line) ** 2).sum())

    @property
    def resembles(self) -> bool:
        return self.typicality >= UNTYPICAL and self.departure <= self.classifier.max_departure


@dataclass(frozen=True, eq=False)
class Classifier:
    """Shapes are flattened as x1, y1, x2, ..., with y up."""

    name: str
    classes: list[str]
    reference: Floats  # [38]
    means: Floats  # [classes, 38]
    coefficients: Floats  # [discriminants, 38]
    covariances: Floats  # [classes, discriminants, discriminants]
    # The discriminants ignore most ways in which a shape can be odd. This bounds the rest.
    max_departure: float = np.inf
    # Per class, leaving one colony out: how often it was the right answer, and how often given.
    reliability: dict[str, list[int]] = field(default_factory=dict)

    @property
    def centres(self) -> Floats:
        return (self.means - self.reference) @ self.coefficients.T

    def classify(self, mean_shape: Floats) -> Classification:
        fitted = shape.fit(mean_shape, self.reference.reshape(-1, 2)).ravel()
        scores = self.coefficients @ (fitted - self.reference)
        gaps = scores - self.centres
        squared = (gaps * np.linalg.solve(self.covariances, gaps[..., None])[..., 0]).sum(1)
        departure = float(np.linalg.norm(fitted - self.means[squared.argmin()]))
        return Classification(
            self, scores, dict(zip(self.classes, squared.tolist(), strict=True)), departure
        )


@dataclass(frozen=True)
class References:
    """The classifiers that a colony is put through."""

    lineage: Classifier
    subspecies: Classifier
    own: tuple[Classifier, ...] = ()
