"""What we have on a model type: its family, and the facts recorded from transformers."""

import importlib
import json
import os
import pkgutil
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from .family import Family

FAMILIES = "paramlens.families"
_RECORDED = f"{FAMILIES}.recorded"
"""In the browser, the package above holds the common families' files and this one the rest."""
Names = str | tuple[str, ...]
"""A key, or several spellings of it. The first that is present wins."""
_EMPTY: Mapping[str, Any] = MappingProxyType({})


class Facts(NamedTuple):
    """What transformers says about a config class, as `build.py record` wrote it down."""

    defaults: Mapping[str, Any] = _EMPTY
    aliases: Mapping[str, str] = _EMPTY
    """Another name for a key, and the key."""
    classes: Mapping[str, str] = _EMPTY
    """The class for each task: {"ForCausalLM": "LlamaForCausalLM"}."""
    sections: Mapping[str, Mapping[str, Any]] = _EMPTY
    """For each nested config: its `type`, whether it may name `any` other, and any defaults
    that hold only `if_absent`, unless a family says that they `always` do."""

    def spellings(self, names: Names) -> tuple[str, ...]:
        """One name brings its aliases, which win over it. Several are taken as they are."""
        if not isinstance(names, str):
            return names
        key = self.aliases.get(names, names)
        return (*(alias for alias, to in self.aliases.items() if to == key), key)

    def with_defaults(self, defaults: Mapping[str, Any]) -> "Facts":
        return self._replace(defaults={**self.defaults, **defaults})


NO_FACTS = Facts()


def find_family(model_type: str) -> "Family | None":
    """A family's module is imported when it is asked for, so start-up does not grow with them."""
    if not _is_type_name(model_type) or "." in model_type:
        return None
    name = model_type.replace("-", "_")
    try:
        family: Family | None = getattr(importlib.import_module(f"{FAMILIES}.{name}"), name, None)
    except ModuleNotFoundError as missing:
        if missing.name != f"{FAMILIES}.{name}":
            raise
        return None
    return family if family and family.model_type == model_type else None


def module_names() -> list[str]:
    common, rest = (importlib.import_module(name).__path__[0] for name in (FAMILIES, _RECORDED))
    modules = pkgutil.iter_modules([common, os.path.dirname(rest)])
    return sorted(m.name for m in modules if not (m.ispkg or m.name.startswith("_")))


def all_families() -> list["Family"]:
    return [getattr(importlib.import_module(f"{FAMILIES}.{name}"), name) for name in module_names()]


def facts_of(model_type: str) -> Facts:
    """A type that transformers lacks has those of the family that it derives from."""
    if facts := recorded(model_type):
        return facts
    family = find_family(model_type)
    return family.facts if family else NO_FACTS


@lru_cache(maxsize=256)
def recorded(model_type: str) -> Facts | None:
    places = ((FAMILIES, "recorded/"), (_RECORDED, "")) if _is_type_name(model_type) else ()
    for package, folder in places:
        with suppress(OSError):
            text = pkgutil.get_data(package, f"{folder}{model_type}.json")
            return Facts(**json.loads(text or b""))
    return None


def _is_type_name(text: str) -> bool:
    return bool(re.fullmatch(r"[a-z][a-z0-9_-]{0,60}(\.\w+)*", text))
