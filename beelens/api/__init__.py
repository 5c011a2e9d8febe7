"""The Python API: the jobs as plain functions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from beelens.core.errors import InputError

if TYPE_CHECKING:
    from beelens.api.entrance import count_detections, count_traffic, find_bees, survey_entrance
    from beelens.api.flowers import find_visits
    from beelens.api.wings import measure_wings
    from beelens.entrance.native.contract import Season
    from beelens.entrance.native.recording import Recording
    from beelens.entrance.zones import Layout, Zone
    from beelens.flowers.methods import Method
    from beelens.flowers.native.contract import Study
    from beelens.wings.colony import Colony
    from beelens.wings.native.results import Results
    from beelens.wings.standards import Standard
    from beelens.wings.wing import Wing

__all__ = [
    "Colony",
    "InputError",
    "Layout",
    "Method",
    "Recording",
    "Results",
    "Season",
    "Standard",
    "Study",
    "Wing",
    "Zone",
    "count_detections",
    "count_traffic",
    "find_bees",
    "find_visits",
    "measure_wings",
    "survey_entrance",
]

# Each is imported on first use, so that no job waits for another's code.
_HOMES = {
    "api.entrance": (
        *("count_detections", "count_traffic", "find_bees", "survey_entrance"),
        *("Layout", "Recording", "Season"),
    ),
    "api.flowers": ("find_visits", "Method", "Study"),
    "api.wings": ("measure_wings", "Results"),
    "entrance.zones": ("Zone",),
    "wings.colony": ("Colony", "Standard", "Wing"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"beelens.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
