"""A type that we lack, whose config names a class that we know.

A new name often comes with new tensors, so the config is searched for signs of them.
"""

import re
from collections.abc import Iterator
from functools import cache

from ..errors import quote
from .config import Config
from .family import Family
from .registry import find_family, module_names, recorded
from .unread_keys import PARTS, unknown_keys

MOST_KEYS_NAMED = 4


def family_of_class(name: str) -> Family | None:
    """Only that family is imported. Of several that share the class, its namesake has it."""
    owners = [model_type for model_type, classes in _classes_by_type() if name in classes]
    owners.sort(key=lambda owner: not name.lower().startswith(re.sub("[-_]", "", owner)))
    return find_family(owners[0]) if owners else None


@cache
def _classes_by_type() -> list[tuple[str, set[str]]]:
    types = (name if recorded(name) else name.replace("_", "-") for name in module_names())
    return [(name, {*facts.classes.values()}) for name in types if (facts := recorded(name))]


def objections(config: Config, family: Family) -> Iterator[str]:
    """Why the model cannot be taken for that family's. Call this once its fields have been read.

    With `auto_map`, the class is the publisher's and only shares a name, so more is asked.
    """
    code = config.get("auto_map")
    for key in unknown_keys(config):
        if code or re.fullmatch(PARTS, key.rpartition(".")[2]):
            yield f"has {quote(key)}, which the class does not read"
    for loader, path in code.items() if isinstance(code, dict) else ():
        own = str(path).rpartition(".")[2]
        if str(loader).startswith("AutoModel") and own not in family.tasks:
            yield f"loads {quote(own)} from its publisher's code"
    for key, value in config.defaulted.items() if code else ():
        if not key.endswith("max_position_embeddings") and (value or "tie_" in key):
            yield f"leaves {key} to a default in its publisher's code"


def warnings(config: Config) -> list[str]:
    keys = [quote(key) for key in unknown_keys(config)]
    listed = ", ".join(keys[:MOST_KEYS_NAMED]) + (" and more" if keys[MOST_KEYS_NAMED:] else "")
    text = f"The class does not read {listed}. Any tensors that other code adds are not counted."
    return [text] if keys else []
