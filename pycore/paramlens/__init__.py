"""Paramlens: see where a language model's parameters live.

>>> import paramlens
>>> paramlens.count("gpt2", tied=0).total
163037184
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import ModelError

if TYPE_CHECKING:
    from .features.compare.command import compare
    from .features.costs.command import costs
    from .features.design.command import design
    from .features.explain.command import explain
    from .features.export.command import export
    from .features.sweep.command import sweep
    from .hosts.python import Count, Tensor, count
    from .hosts.terminal.commands.figure import figure
    from .hosts.terminal.commands.link import link

__version__ = "0.1.0"
__all__ = ["Count", "ModelError", "Tensor", "compare", "costs", "count", "design", "explain",
           "export", "figure", "link", "sweep"]  # fmt: skip


def __getattr__(name: str) -> object:
    """Imported when it is first used. Each function stands beside the command of its name."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in ("Count", "Tensor", "count"):
        return getattr(import_module(".hosts.python", __name__), name)
    return getattr(import_module(".hosts.terminal.main", __name__).command_module(name), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
