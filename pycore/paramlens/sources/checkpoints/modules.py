"""The modules that sentence-transformers runs after a model, each in a folder of its own."""

from collections.abc import Collection

from ...errors import ModelError
from ..config_text import LARGEST_BYTES
from . import choice, protocol
from .files import Weights, read_set
from .protocol import MissingError, Reading, refuse, shown
from .safetensors import is_inside, parse_json

MOST_MODULES = 64
Modules = dict[str, bool]
"""Each module's folder, and whether its type always has weights."""


def read_module_list(weights: str, names: Collection[str] | None) -> Reading[Modules]:
    name = "modules.json" if names is None else choice.nearest(weights, "modules.json", names)
    if not name:
        return {}
    listed = parse_json((yield from protocol.fetch(name, 0, LARGEST_BYTES)).data)
    if not isinstance(listed, list) or len(listed) > MOST_MODULES:
        refuse(f"{shown(name)} is not a list of modules, so none is added.")
    modules = {}
    for module in listed:
        path = module.get("path") if isinstance(module, dict) else None
        if isinstance(path, str) and is_inside(path := path.removeprefix("./").rstrip("/")):
            modules[choice.beside(name, f"{path}/")] = str(module.get("type")).endswith("Dense")
    return modules


def with_modules(
    weights: Weights, modules: Modules | ModelError, names: Collection[str] | None
) -> Reading[Weights]:
    """A module's tensors take its folder's name. One that cannot be read is a missing part."""
    if isinstance(modules, ModelError):
        if names is not None or not isinstance(modules, MissingError):
            weights.notes.append(str(modules))
        return weights
    parts = _parts(modules, names)
    parts.pop(choice.folder_of(weights.files[0]), None)
    found = yield from protocol.together([read_set(name, names) for name in parts.values()])
    for (folder, name), part in zip(parts.items(), found, strict=True):
        if isinstance(part, Weights):
            prefix = folder.replace("/", ".")
            weights.tensors.update({prefix + key: entry for key, entry in part.tensors.items()})
            weights.files.extend(part.files)
            weights.missing.extend(part.missing)
            weights = weights._replace(size=weights.size + part.size)
        elif names is None and isinstance(part, MissingError) and not modules[folder]:
            continue
        else:
            weights.missing.append(name)
            weights.notes.extend([str(part)] * (len(weights.notes) < 5))
        weights = weights._replace(modules=(*weights.modules, folder))
    return weights


def _parts(modules: Modules, names: Collection[str] | None) -> dict[str, str]:
    """The weights of each folder. A module that routes its input has a folder for each route."""
    parts: dict[str, str] = {}
    for name in choice.sets(names or ()) if modules else ():
        if name.startswith(tuple(modules)):
            parts.setdefault(choice.folder_of(name), name)
    for folder, has_weights in modules.items():
        if has_weights or names is None:
            parts.setdefault(folder, folder + choice.USUAL[0])
    return dict(sorted(parts.items()))
