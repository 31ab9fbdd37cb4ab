"""The Python interface."""

from collections.abc import Mapping

from ..features.count.result import Count, model_of
from ..model.inventory import Tensor
from ..sources.locate import Source

__all__ = ["Count", "Tensor", "count"]


def count(source: Source, *, roles: Mapping[str, str] | None = None, **settings: object) -> Count:
    """Count a model, its parameters, a config, a preset, a file, a folder or `hf:org/name`.

    `roles` gives tensors a role by glob: {"*.sa.*": "attention"}. A refusal raises ModelError.
    """
    return Count(model_of(source, roles, **settings))
