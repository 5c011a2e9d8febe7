"""The Python API: the jobs as plain functions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from beelens.core.errors import InputError

if TYPE_CHECKING:
    from beelens.api.entrance import count_detections, count_traffic, find_bees
    from beelens.api.flowers import Study, find_visits
    from beelens.api.recording import Recording
    from beelens.api.season import Season, survey_entrance
    from beelens.api.wings import Results, measure_wings
    from beelens.entrance.zones import Layout, Zone
    from beelens.flowers.methods import Method
    from beelens.wings.colony import Colony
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
    "api.entrance": ("count_detections", "count_traffic", "find_bees"),
    "api.flowers": ("Study", "find_visits"),
    "flowers.methods": ("Method",),
    "api.recording": ("Recording",),
    "api.season": ("Season", "survey_entrance"),
    "api.wings": ("Colony", "Results", "Standard", "Wing", "measure_wings"),
    "entrance.zones": ("Layout", "Zone"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"beelens.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
