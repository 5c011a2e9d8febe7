"""What the teacher has settled about one view of one hive, for the pose model to go by."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beelens.core.geometry import Floats
from beelens.core.ports import Scene
from beelens.core.views import Size, View
from beelens.entrance import find, framing
from beelens.entrance.bees import Bees

# A signature is the picture at this size, which shows its light and layout but no bee.
SIGNATURE = (6, 4)
# The mean difference of two signatures' logarithms from which the light or the view is another.
CHANGE = 0.2
# With fewer of the teacher's bees, a calibration is renewed although nothing has changed.
ENOUGH_BEES = 8


def signature_view(picture: Size) -> View:
    return View(framing.whole(picture, 64 / max(picture)), SIGNATURE, SIGNATURE)


def regressors(bees: Bees, features: Floats) -> Floats:
    """[bees, 2 + features]: the score's logit, a constant, and the model's features."""
    score = bees.score.clip(1e-4, 1 - 1e-4)
    return np.column_stack([np.log(score / (1 - score)), np.ones(len(score)), features])


@dataclass(frozen=True)
class Calibration:
    # The frame's size and the models' hashes that it holds for, as one text.
    key: str
    # A bee's length in pixels of the frame.
    length: float
    # On `regressors`, to be added to the logit. Empty for a model that is used as it is.
    weights: tuple[float, ...]
    # The bees that the teacher saw, and whether the pose model could be brought to agree.
    bees: int
    trusted: bool
    # Of the frames that it was made from, in hexadecimal.
    signatures: tuple[str, ...]
    # Seconds into the recording at which it was taken up.
    time: float = 0

    @property
    def well_founded(self) -> bool:
        return self.trusted and self.bees >= ENOUGH_BEES

    async def detect(self, scene: Scene) -> Bees:
        """One pass of the pose model, down to doubtful bees."""
        scale = framing.scale_for(scene.size, self.length, find.VIDEO_LENGTH)
        bees, features = await find.candidates(scene, scale)
        if not self.weights or not len(bees):
            return bees
        values = regressors(bees, features)
        logit = (values[:, 0] + values @ self.weights).clip(-30, 30)
        return replace(bees, score=1 / (1 + np.exp(-logit)))

    def suits(self, signature: NDArray[np.uint8]) -> bool:
        """Whether a frame with that signature is like one that it saw."""
        seen = np.array([list(bytes.fromhex(text)) for text in self.signatures])
        # The offset keeps the noise of dark parts from counting.
        change = abs(np.log((seen + 30.0) / (signature.ravel() + 30.0))).mean(1).min()
        return bool(change < CHANGE)

    @classmethod
    def of(cls, fields: dict[str, Any]) -> "Calibration":
        """From `dataclasses.asdict`, through JSON."""
        tuples: dict[str, Any] = {name: tuple(fields[name]) for name in ("weights", "signatures")}
        return cls(**fields | tuples)
