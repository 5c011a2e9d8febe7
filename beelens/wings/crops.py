"""The pictures that are kept of a wing and of its sheet."""

from collections.abc import Sequence
from dataclasses import replace

from beelens.core.geometry import Floats, invert, magnification, transform
from beelens.core.views import Size, View, overview
from beelens.wings.anatomy import LENGTH
from beelens.wings.pose import Pose
from beelens.wings.wing import Wing

# An imported wing's picture is kept as it is up to this size, so that exporting it again gives
# the very same whole-pixel landmarks.
KEPT_WHOLE = 1600
# Enough to point at a missed wing: 57 px long on an A4 sheet.
PREVIEW_SIDE = 1800


def with_crop(wing: Wing, picture: Size, alone: bool) -> Wing:
    """Give a crop to a wing whose landmarks came from a file."""
    pose = Pose.usable(wing.landmarks)
    if pose and not (alone and max(picture) <= KEPT_WHOLE):
        return replace(wing, crop=pose.crop(pose.region(picture)))
    return replace(wing, crop=overview(picture, min(max(picture), KEPT_WHOLE)))


def preview(picture: Size, wings: Sequence[Wing]) -> View | None:
    """None where one wing fills the picture, since its crop shows the same."""
    longer = max(picture)
    pose = Pose.usable(wings[0].landmarks) if len(wings) == 1 else None
    if pose and pose.scale * LENGTH > 0.6 * longer and wings[0].status != "rejected":
        return None
    return overview(picture, min(PREVIEW_SIDE, longer))


def on_crop(wing: Wing, to_picture: Floats) -> Wing:
    """The wing with its landmarks and resolution in the pixels of its crop."""
    resolution = wing.pixels_per_metre and wing.pixels_per_metre / magnification(to_picture)
    landmarks = transform(invert(to_picture), wing.landmarks)
    return replace(wing, landmarks=landmarks, pixels_per_metre=resolution)
