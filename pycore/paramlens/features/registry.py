"""Every feature's declaration, and its modules when they are asked for."""

from importlib import import_module
from types import ModuleType

from . import Feature

NAMES = (
    "count",
    "checkpoint",
    "picture",
    "compare",
    "sweep",
    "overview",
    "design",
    "costs",
    "export",
    "explain",
    "tally",
    "guess",
    "token_row",
)
"""In the order of the page and `--help`. The first is the view of a link with none."""
FEATURES: list[Feature] = [import_module(f".{name}", __package__).FEATURE for name in NAMES]
VIEWS = {feature.view: feature for feature in FEATURES if feature.view}
MAIN_VIEW = FEATURES[0].view


def module_of(feature: Feature, name: str) -> ModuleType:
    return import_module(f".{feature.name}.{name}", __package__)
