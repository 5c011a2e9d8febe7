"""The ways to find bees. All but ours are from Devlin et al. (2025), in `beelens.beesam`."""

from dataclasses import dataclass

from beelens.core.errors import InputError
from beelens.core.messages import Message

OURS = "beelens"
# By name: the text for Grounding DINO, and the score that its boxes need. They are the paper's.
DINO_PROMPTS = {
    "dino": ("bee", 0.3),
    "dino-pollinating": ("pollinating bees", 0.3),
    "dino-sam": ("bee", 0.6),
}
METHODS = (OURS, "dino", "dino-pollinating", "sam", "dino-sam", "beelens-sam")


@dataclass(frozen=True)
class Method:
    name: str = OURS
    # A tight picture of one bee, to paste into SAM 2's first frame. By default, the clearest found.
    bee: str | None = None
    # Names on the Hugging Face hub, or folders.
    sam: str = "facebook/sam2.1-hiera-tiny"
    dino: str = "IDEA-Research/grounding-dino-tiny"

    def __post_init__(self) -> None:
        if self.name not in METHODS:
            raise InputError(Message("flowers.methods", names=", ".join(METHODS)))
        if self.bee and not self.tracks:
            raise InputError(Message("flowers.bee-for-sam"))

    @property
    def tracks(self) -> bool:
        return self.name.endswith("sam")
