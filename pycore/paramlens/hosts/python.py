"""The Python interface."""

from ..features.count.result import Count
from ..model.editing import edit
from ..sources.locate import Source, load

__all__ = ["Count", "count"]


def count(source: Source, **settings: object) -> Count:
    """Count a preset, a file, a folder, `hf:org/name` or a config's dict, or raise ModelError."""
    return Count(edit(load(source), settings))
