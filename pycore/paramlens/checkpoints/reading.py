"""From files to a model, for every driver: the disk, the page and the Hub."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

from ..architecture.model import Model
from ..errors import ModelError, Problem
from ..sources import wrong_files
from ..sources.config_text import LARGEST_BYTES, parse_config
from . import choice, protocol
from .assembly import config_alone, is_add_on, model_of
from .files import Weights, read_set
from .protocol import MissingError, Reading, refuse, shown
from .wording import listed

Found = dict[str, Any] | ModelError | None
"""A config, why it cannot be read, or None if there is none."""


def read(
    names: Collection[str] | None, target: str | None = None, title: str | None = None
) -> Reading[Model]:
    """The model in a folder, or the one that its file `target` holds or is a part of.

    `names` are the folder's files, with "/" after any subfolder. If it cannot be listed, give None,
    and the usual names are tried. `title` names the model, in links too, so it is never a path.
    """
    names = None if names is None else set(names)
    if target is None and names is not None and len(names) == 1:
        (target,) = names
    return read_folder(names, title) if target is None else _file(target, names, title)


def read_folder(names: Collection[str] | None, title: str | None = None) -> Reading[Model]:
    sets = choice.USUAL if names is None else choice.sets(names)
    config_name = _folders_config(sets, names)
    if config_name and names is not None:
        # Weights elsewhere, such as in original/, are only this config's if it has no others.
        sets = sorted(
            sets, key=lambda name: choice.beside(name, "") != choice.beside(config_name, "")
        )
    config, weights = yield from _both(config_name, _first_readable(sets, names))
    if isinstance(weights, Weights) and isinstance(config, dict) and is_add_on(weights):
        with suppress(ModelError):
            return config_alone(config, f"{shown(weights.files[0])} is only an add-on.", title)
    if isinstance(weights, Weights):
        if names is not None:
            weights.notes.extend(_passed_over(sets, weights))
        return model_of(weights, config, title)
    if isinstance(config, dict):
        return config_alone(config, str(weights or ""), title)
    if weights and not (config and isinstance(weights, MissingError)):
        raise weights
    if config:
        raise config
    refuse(
        "We need a config.json, a safetensors file or a GGUF file, and there is no such file here."
    )


def _file(name: str, names: Collection[str] | None, title: str | None) -> Reading[Model]:
    if not (choice.is_weights(name) or choice.is_index(name)):
        first = yield from protocol.fetch(name, 0, protocol.FIRST_BYTES)
        if not wrong_files.is_weights(first.data):
            raw = yield from protocol.fetch_to(name, first, min(first.size, LARGEST_BYTES + 1))
            return config_alone(parse_config(raw), "", title)
    index = choice.index_for(name, names)
    reading = _first_readable([index, name] if index else [name], names, holding=index and name)
    config, weights = yield from _both(choice.config_for(name, names), reading)
    if not isinstance(weights, Weights):
        raise weights or ModelError()
    return model_of(weights, config, title)


def _folders_config(sets: Collection[str], names: Collection[str] | None) -> str | None:
    """The config beside the likeliest weights, unless there is one nearer the top."""
    configs = [name for name in names or () if choice.base(name) == "config.json"]
    top = min(configs, key=lambda name: (name.count("/"), name), default=None)
    first = next(iter(sets), None)
    if first is None or (top and top.count("/") < first.count("/")):
        return top
    return choice.config_for(first, names)


def _both(
    config_name: str | None, weights: Reading[Weights | None]
) -> Reading[tuple[Found, Weights | ModelError | None]]:
    readings: list[Reading[Any]] = [_config(config_name), weights]
    config, found = yield from protocol.together(readings)
    return (None if isinstance(config, MissingError) else config), found


def _config(name: str | None) -> Reading[dict[str, Any] | None]:
    if name is None:
        return None
    return parse_config((yield from protocol.fetch(name, 0, LARGEST_BYTES + 1)).data)


def _first_readable(
    sets: Collection[str], names: Collection[str] | None, holding: str | None = None
) -> Reading[Weights | None]:
    faults: list[ModelError] = []
    for name in sets:
        if faults and choice.is_add_on(name):
            continue
        try:
            weights = yield from read_set(name, names)
        except MissingError:
            if len(sets) == 1:
                raise
        except ModelError as error:
            faults.append(error)
        else:
            if not holding or holding in weights.files + weights.missing:
                weights.notes.extend(map(str, faults[:1]))
                return weights
    if faults:
        raise faults[0]
    if sets:
        problem = Problem("checkpoint", f"There is no {shown(next(iter(sets)))}.")
        raise MissingError(problem)
    return None


def _passed_over(sets: Collection[str], weights: Weights) -> list[str]:
    others = [
        choice.base(name)
        for name in sets
        if name not in weights.files and choice.is_weights(name) and not choice.is_index(name)
    ]
    if not others:
        return []
    return [
        f"There are several sets of weights here. This is {shown(choice.base(weights.files[0]))}"
        f"{' and its other parts' * (len(weights.files) > 1)}, without {listed(others)}. "
        "Give one file to count that set."
    ]
