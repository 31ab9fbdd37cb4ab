"""The Python interface."""

from collections.abc import Mapping

from ..errors import ModelError, Problem
from ..features.count.result import Count
from ..model.editing import edit
from ..sources.locate import Source, load, with_roles

__all__ = ["Count", "count"]


def count(source: Source, *, roles: Mapping[str, str] | None = None, **settings: object) -> Count:
    """Count a model, its parameters, a config, a preset, a file, a folder or `hf:org/name`.

    `roles` gives tensors a role by glob: {"*.sa.*": "attention"}. A refusal raises ModelError.
    """
    if not isinstance(roles, Mapping | None):
        raise ModelError(Problem("role", 'roles is a dict, such as {"*.sa.*": "attention"}.'))
    own = [(str(pattern), str(role)) for pattern, role in (roles or {}).items()]
    return Count(edit(with_roles(load(source), own), settings))
