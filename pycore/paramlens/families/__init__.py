"""One module for each of transformers' model types, holding its FAMILY.

A module is imported when its type is first asked for, so start-up does not grow with their number.
Those whose names begin with an underscore hold what several types share.
"""

import importlib
import pkgutil
import re

from ..model.family import Family


def find_family(model_type: str) -> Family | None:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,60}", model_type):
        return None
    module = f"{__name__}.{model_type.replace('-', '_')}"
    try:
        family: Family = importlib.import_module(module).FAMILY
    except ModuleNotFoundError as missing:
        if missing.name != module:
            raise
        return None
    return family if family.model_type == model_type else None


def all_families() -> list[Family]:
    names = sorted(m.name for m in pkgutil.iter_modules(__path__) if not m.name.startswith("_"))
    return [importlib.import_module(f"{__name__}.{name}").FAMILY for name in names]
