"""From files to a model, for every driver: the disk, the page and the Hub."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

from ...errors import ModelError, Problem
from ...model.model import Model
from .. import wrong_files
from ..config_text import LARGEST_BYTES, from_text, is_printed, parse_config
from . import add_ons, protocol, selection
from .assembly import config_alone, model_of
from .protocol import MissingError, Reading, refuse, shown
from .weights import Weights, read_module_list, read_set, with_modules, with_other_parts
from .wording import listed

Found = dict[str, Any] | ModelError | None
"""A config, why it cannot be read, or None if there is none."""
MOST_TRIED = 8
"""Of one model's sets of weights, before giving up on them."""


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
    names = None if names is None else set(names)
    found = selection.candidates(names)
    if len(found) > 1 and not found[0].sets:
        # If the top config.json describes no model, use the weights in the subfolders.
        with suppress(ModelError):
            return (yield from _model(found[0], names, title))
        del found[0]
    if found:
        return (yield from _model(found[0], names, title))
    if names and selection.ADAPTER_CONFIG in names:
        return config_alone((yield from _config(selection.ADAPTER_CONFIG)), title)
    refuse("We need a config.json or a file of weights, and there is no such file here.")


def _model(
    candidate: selection.Candidate, names: Collection[str] | None, title: str | None
) -> Reading[Model]:
    config_name, sets = candidate
    readings: list[Reading[Any]] = [
        _listed_config(config_name, names),
        _first_readable(sets, names),
        read_module_list(sets[0] if sets else "", names),
    ]
    config, weights, modules = yield from protocol.together(readings)
    if isinstance(weights, Weights):
        adapter = yield from add_ons.read_adapter(weights, names)
        if isinstance(config, dict) and not adapter and add_ons.is_add_on(weights):
            with suppress(ModelError):
                only = f"{shown(weights.files[0])} is only an add-on: give that file to count it."
                return config_alone(config, title, only)
        if not add_ons.is_add_on(weights):
            weights = yield from with_other_parts(weights, names, any_name=not config)
            weights = yield from with_modules(weights, modules, names)
        weights.notes.extend(_left_out(weights, names))
        return model_of(weights, config, title, adapter)
    if isinstance(config, dict) and not (sets and selection.is_peft(sets[0], names or ())):
        others = _by_folder([n for n in selection.sets(names or ()) if n not in sets], "")
        without = f"It is without {listed(others, 8)}." if others else ""
        return config_alone(config, title, without, fault=str(weights or ""))
    if weights and not (config and isinstance(weights, MissingError)):
        raise weights
    raise config if isinstance(config, ModelError) else weights or ModelError()


def _file(name: str, names: Collection[str] | None, title: str | None) -> Reading[Model]:
    if not (selection.is_weights(name) or selection.is_index(name)):
        first = yield from protocol.fetch(name, 0, protocol.FIRST_BYTES)
        if not wrong_files.is_weights(first.data):
            raw = yield from protocol.fetch_to(name, first, min(first.size, LARGEST_BYTES + 1))
            return from_text(raw) if is_printed(raw) else config_alone(parse_config(raw), title)
    index = selection.index_for(name, names)
    reading = _first_readable([index, name] if index else [name], names, holding=index and name)
    config_name = selection.json_beside(name, "config.json", names)
    readings: list[Reading[Any]] = [_listed_config(config_name, names), reading]
    config, weights = yield from protocol.together(readings)
    if not isinstance(weights, Weights):
        raise weights or ModelError()
    weights = yield from with_other_parts(weights, names, any_name=False)
    return model_of(weights, config, title, (yield from add_ons.read_adapter(weights, names)))


def _listed_config(name: str | None, names: Collection[str] | None) -> Reading[Found]:
    try:
        return (yield from _config(name)) if name else None
    except MissingError:
        if names is None:
            return None
        refuse(f"{shown(str(name))} is listed among the files, but was not found when asked for.")


def _config(name: str) -> Reading[dict[str, Any]]:
    return parse_config((yield from protocol.fetch(name, 0, LARGEST_BYTES + 1)).data)


def _first_readable(
    sets: list[str], names: Collection[str] | None, holding: str | None = None
) -> Reading[Weights | None]:
    """An add-on is taken only if no model is there, whether or not that can be read."""
    faults: list[ModelError] = []
    add_on = None
    for name in sets[:MOST_TRIED]:
        if faults and selection.is_add_on(name) and not selection.is_add_on(sets[0]):
            continue
        try:
            weights = yield from read_set(name, names)
        except MissingError:
            if len(sets) == 1:
                raise
        except ModelError as error:
            faults.append(error)
        else:
            if holding and holding not in weights.files + weights.missing:
                continue
            weights.notes.extend(map(str, faults[:1]))
            if selection.is_adapter(name) or not add_ons.is_add_on(weights):
                return weights
            add_on = add_on or weights
    if add_on:
        return add_on
    if faults:
        raise faults[0]
    if sets:
        raise MissingError(Problem("checkpoint", f"There is no {shown(sets[0])}."))
    return None


def _left_out(weights: Weights, names: Collection[str] | None) -> list[str]:
    first, taken = weights.files[0], {*weights.files, *weights.missing}
    folders = set(map(selection.folder_of, taken))
    # An index stands for its shards, and a pickle is a copy of the weights beside it.
    others = [
        name
        for name in selection.sets(names or ())
        if name not in taken
        and (
            selection.folder_of(name) not in folders
            or (
                not selection.is_index(name)
                and (selection.is_weights(name) or selection.is_archive(first))
            )
        )
    ]
    if not others:
        return []
    return [
        f"There are several sets of weights here. This is {shown(first)}"
        f"{' and its other parts' * (len(weights.files) > 1)}, "
        f"without {listed(_by_folder(others, *folders), 8)}. "
        "Give one file or folder to count that set."
    ]


def _by_folder(names: list[str], *shared: str) -> list[str]:
    """Each by its folder, unless that is the top one or is `shared` with what was counted."""
    named = (
        n if selection.folder_of(n) in ("", *shared) else selection.folder_of(n) for n in names
    )
    return list(dict.fromkeys(named))
