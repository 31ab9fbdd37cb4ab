"""The files of one set of weights: its shards, and any sentence-transformers modules."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ...errors import ModelError
from .. import wrong_files
from ..config_text import LARGEST_BYTES
from . import gguf, protocol, safetensors, selection
from .folding import fold
from .protocol import Chunk, Entry, Header, MissingError, Reading, refuse, shown
from .safetensors import is_inside, parse_json
from .selection import beside, is_index, numbered_like
from .wording import listed

MOST_MODULES = 64
MOST_UNNUMBERED = 8
Modules = dict[str, bool]
"""Each module's folder, and whether its type always has weights."""


class Weights(NamedTuple):
    """The headers of one set, joined."""

    format: str
    files: list[str]
    missing: list[str]
    size: int
    tensors: dict[str, Entry]
    metadata: dict[str, int | str]
    notes: list[str]
    modules: tuple[str, ...] = ()
    """The folders of the sentence-transformers modules that were added to it."""
    shared: Mapping[str, str] = {}
    configs: Sequence[dict[str, object]] = ()
    only_parameters: bool = False
    """All three as in a `Header`."""
    warnings: tuple[str, ...] = ()


def read_header(name: str, first: Chunk | None = None) -> Reading[Header]:
    first = first or (yield from protocol.fetch(name, 0, protocol.FIRST_BYTES))
    if first.data.startswith(b"GGUF"):
        return (yield from gguf.read_header(name, first))
    if not wrong_files.is_safetensors(first.data):
        if first.data.startswith((b"PK\3\4", *wrong_files.PICKLE_MAGICS)):
            from . import torch_files

            return (yield from torch_files.read_header(name, first))
        refuse(f"{shown(name)} is {wrong_files.instead_of_weights(first.data)}")
    return (yield from safetensors.read_header(name, first))


def read_set(name: str, names: Collection[str] | None) -> Reading[Weights]:
    """All that belongs with `name`, which is an index, a whole file, or one of several parts."""
    if selection.is_slice(name, names or ()):
        refuse(
            f"{shown(name)} is one GPU's slice of a model, and does not say what was cut. "
            "Give the model's params.json or config, or merge the slices into one file."
        )
    expected: Counter[str] = Counter()
    if is_index(name):
        first = yield from protocol.fetch(name, 0, protocol.FIRST_BYTES)
        is_json = first.data.lstrip().startswith((b"{", b"\xef", b"\xff"))
        if not (is_json or b"weight_map" in first.data):
            refuse(f"{shown(name)} is {wrong_files.instead_of_weights(first.data)}")
        shards = yield from safetensors.read_index(name, first)
        expected.update({beside(name, shard): count for shard, count in shards.items()})
    parts = sorted(expected) or numbered_like(name, names or ())
    if len(parts) > protocol.MOST_FILES:
        refuse(f"{shown(name)} has more parts than our limit of {protocol.MOST_FILES:,}.")
    # An index may name a subfolder that was not listed.
    asked = [part for part in parts if names is None or part in names or "/" in part]
    results = dict(
        zip(asked, (yield from protocol.together([*map(read_header, asked)])), strict=True)
    )
    headers = {part: found for part, found in results.items() if isinstance(found, Header)}
    errors = [found for found in results.values() if isinstance(found, ModelError)]
    faults = [error for error in errors if not isinstance(error, MissingError)]
    if not headers:
        if faults or (errors and not expected):
            raise (faults or errors)[0]
        refuse(f"The files that {shown(name)} lists are missing: {listed(parts)}.")
    weights = _joined(headers, [part for part in parts if part not in headers])
    weights.notes.extend(map(str, faults[:3]))
    weights.notes.extend(
        f"The index lists {expected[part]:,} tensors in {shown(part)}, which holds {held:,}."
        for part, held in [(p, len(h.tensors)) for p, h in headers.items()]
        if expected and expected[part] != held and len(weights.notes) < 5
    )
    return weights


def _joined(headers: dict[str, Header], missing: list[str]) -> Weights:
    tensors: dict[str, Entry] = {}
    metadata: dict[str, int | str] = {}
    for header in headers.values():
        tensors |= header.tensors
        metadata = header.metadata | metadata
    if len(tensors) > protocol.MOST_TENSORS:
        refuse(f"This checkpoint has more tensors than our limit of {protocol.MOST_TENSORS:,}.")
    notes = [*dict.fromkeys(note for header in headers.values() for note in header.notes)][:4]
    if repeats := sum(len(header.tensors) for header in headers.values()) - len(tensors):
        notes.append(f"{repeats:,} of the tensors are in more than one file, and count once.")
    if bare := [name for name, header in headers.items() if not header.has_weights]:
        notes.append(
            f"Only the header is in {listed(bare)}: the file is truncated where the weights "
            "should begin. The figures are those of the whole file."
        )
    missing = missing or _missing_splits(headers, metadata, len(tensors))
    size = sum(header.size for header in headers.values())
    shared = {a: b for h in headers.values() for a, b in h.shared.items() if a not in tensors}
    return Weights(
        header.format,
        list(headers),
        missing,
        size,
        tensors,
        metadata,
        notes,
        shared=shared,
        configs=header.configs,
        only_parameters=len(headers) == 1 and header.only_parameters,
    )


def _missing_splits(headers: dict[str, Header], keys: dict[str, int | str], held: int) -> list[str]:
    """A GGUF split says how many parts and tensors there are, whatever its file is called."""
    parts, tensors = keys.get("split.count"), keys.get("split.tensors.count")
    if not isinstance(parts, int) or not 1 < parts <= protocol.MOST_FILES:
        return []
    present = {header.metadata.get("split.no") for header in headers.values()}
    missing = [f"part {n + 1} of {parts}" for n in range(parts) if n not in present]
    if not missing and (len(headers) != parts or tensors not in (held, None)):
        refuse(
            f"These {len(headers)} files hold {held:,} tensors, but their split.count is {parts} "
            f"and their split.tensors.count is {tensors}. They are not parts of one model."
        )
    return missing


def with_other_parts(
    weights: Weights, names: Collection[str] | None, any_name: bool
) -> Reading[Weights]:
    """With the files beside it that hold the rest of its model, though no index says so.

    Those are the ones numbered like it or, failing that and with `any_name`, any of its format.
    """
    first = weights.files[0]
    if len(weights.files) > 1 or weights.missing or weights.format == "GGUF":
        return weights
    others = selection.siblings(first, names or ())
    numbered = [name for name in others if selection.differ_by_number(name, first)]
    others = numbered or (others if any_name and len(others) <= MOST_UNNUMBERED else [])
    if not others or len(others) >= protocol.MOST_FILES:
        return weights
    # A run's checkpoints are numbered too, and one header shows that they repeat each other.
    found = yield from protocol.together([read_header(others[0])])
    if numbered and isinstance(found[0], Header) and weights.tensors.keys() & found[0].tensors:
        return weights
    found += yield from protocol.together([*map(read_header, others[1:])])
    parts, held, has_table = {}, set(weights.tensors), _has_token_table(weights.tensors)
    for name, header in zip(others, found, strict=True):
        if isinstance(header, Header) and held.isdisjoint(header.tensors):
            # Two token tables are two models, or one model under two sets of names.
            if (is_start := _has_token_table(header.tensors)) and has_table:
                continue
            parts[name], has_table = header, has_table or is_start
            held.update(header.tensors)
    if not parts or not (numbered or has_table):
        return weights
    results = zip(others, found, strict=True)
    unread = [name for name, header in results if numbered and not isinstance(header, Header)]
    headers = dict(sorted({first: (yield from read_header(first)), **parts}.items()))
    said = f"{listed([*headers])} have no tensor in common, so we count them as one model."
    whole = _joined(headers, unread)
    whole.notes.extend([said] * bool(numbered))
    return whole if numbered else whole._replace(warnings=(f"{said} Give one to count it alone.",))


def _has_token_table(tensors: dict[str, Entry]) -> bool:
    return any(row.role == "token_embedding" for row in fold(tensors, {}, ""))


def read_module_list(weights: str, names: Collection[str] | None) -> Reading[Modules]:
    name = "modules.json" if names is None else selection.nearest(weights, "modules.json", names)
    if not name:
        return {}
    listed = parse_json((yield from protocol.fetch(name, 0, LARGEST_BYTES)).data)
    if not isinstance(listed, list) or len(listed) > MOST_MODULES:
        refuse(f"{shown(name)} is not a list of modules, so none is added.")
    modules = {}
    for module in listed:
        path = module.get("path") if isinstance(module, dict) else None
        if isinstance(path, str) and is_inside(path := path.removeprefix("./").rstrip("/")):
            modules[selection.beside(name, f"{path}/")] = str(module.get("type")).endswith("Dense")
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
    parts.pop(selection.folder_of(weights.files[0]), None)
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
    for name in selection.sets(names or ()) if modules else ():
        if name.startswith(tuple(modules)):
            parts.setdefault(selection.folder_of(name), name)
    for folder, has_weights in modules.items():
        if has_weights or names is None:
            parts.setdefault(folder, folder + selection.USUAL[0])
    return dict(sorted(parts.items()))
