"""From every stored tensor to a few rows. Per-tensor work is minimal: there may be a million."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from typing import Any

from ...model.notes import PREDICTION_LAYER_KEYS
from .names import PREDICTION, Namer
from .protocol import LONGEST_NAME, Entry, without_collection
from .quantisation import Kind, Packing
from .roles import Classes, inferred
from .rows import MOST_ROWS, Row, Use, capped

Groups = dict[tuple[str, Entry], list[str]]
_INDEX = r"\.\d+(?=[.\n])"
_COLLECTION = r"(?i:\w*(?:layer|block|expert|head)s?|h|blk)"
_NUMBERED = re.compile(rf"(?<![^.])({_COLLECTION}_?(?=\d+\.)|[A-Z]\w*_(?=\d+\.[^.]+\.))\d+")
"""Block_3 and layer3. Flax numbers every module, but Dense_0 and Dense_1 are not repeats."""
_WRAPPERS = re.compile(
    r"^(?:(?:module|_orig_mod|base_model\.model|params)\.)+"
    r"|(?<=\.)(?:_orig_mod|_(?:fsdp|checkpoint)_wrapped_module)\."
)
"""What DDP, torch.compile, PEFT, Flax and FSDP add to names."""
MOST_RUNS = 6
MOST_KINDS = 20_000
"""No real model has so many names once its numbers are folded."""
_UNNAMED = "(tensors with names of their own)"


@without_collection()
def fold(
    tensors: dict[str, Entry],
    config: Mapping[str, Any],
    model_type: str,
    classes: Classes | None = None,
    all_learned: bool = False,
    has_buffers: bool = True,
) -> list[Row]:
    """With `all_learned`, none is a buffer, a scale or packed, whatever its name and type."""
    groups = _grouped(tensors, _INDEX, ".*")
    if len(groups) <= MOST_KINDS:
        groups = _regrouped(groups)
    if len(groups) > MOST_ROWS and re.search(r"\d", "".join(name for name, _ in groups)):
        del groups
        groups = _grouped(tensors, r"\d+", "*")
    examples = [names[0] for names in groups.values()]
    namer = Namer(examples, model_type, str(config.get("model_type")))
    buffers = {
        name
        for name in (examples if has_buffers else ())
        if (namer.is_buffer(name) and not _is_layer_bias(name, tensors))
        or _is_mask(name, tensors[name][0])
    }
    packing = Packing(tensors, [name for name in examples if name not in buffers], config)
    predicting = _prediction_layers(groups, config)

    def kind_of(name: str) -> Kind:
        return "weight" if all_learned else "buffer" if name in buffers else packing.kind(name)

    if len(groups) > MOST_KINDS:
        groups = _merge_by_shape(groups, tensors, kind_of)
    rows, firsts = [], []
    for (pattern, (stored_shape, dtype, size)), names in groups.items():
        first = names[0]
        is_named = not pattern.startswith(_UNNAMED)
        role = namer.role(first) if is_named else None
        kind = kind_of(first)
        for use, part in _by_use(names, kind, predicting).items():
            packed = packing.unpack(part) if kind == "weight" and not all_learned else None
            if kind == "unexplained":
                packed = {(stored_shape, "packing"): part}
            for (shape, doubt), alike in (packed or {(stored_shape, ""): part}).items():
                firsts.append(printable(first) if is_named else "")
                rows.append(
                    Row(
                        printable(pattern if len(names) > 1 else first),
                        stored_shape,
                        shape,
                        len(alike),
                        printable(dtype, 20),
                        None if size is None else size * len(alike),
                        use,
                        role,
                        doubt,
                        _layers(pattern, alike),
                    )
                )
    if len(rows) <= MOST_ROWS:
        rows = inferred(rows, firsts, classes or {})
    return capped([row for row in rows if row.stored])


def plain_names(names: Collection[str]) -> dict[str, str]:
    """Each name with dots between its pieces, and without what wrappers added."""
    plain = {name: _WRAPPERS.sub("", name.replace("/", ".")) for name in names}
    return plain if len(set(plain.values())) == len(plain) else {name: name for name in names}


def printable(text: str, longest: int = LONGEST_NAME) -> str:
    """Free of line breaks, terminal escapes and what cannot be encoded."""
    text = text if len(text) <= longest else text[: longest - 1] + "…"
    return text if text.isprintable() else "".join(c if c.isprintable() else "?" for c in text)


def _grouped(tensors: dict[str, Entry], numbers: str, star: str) -> Groups:
    # One substitution over all the names is several times quicker than one for each.
    joined = "\n.".join([name.replace("\n", "?") for name in tensors])
    patterns = re.sub(numbers, star, f".{joined}\n", flags=re.ASCII)[1:-1].split("\n.")
    groups: Groups = {}
    for key, name in zip(zip(patterns, tensors.values(), strict=False), tensors, strict=True):
        groups.setdefault(key, []).append(name)
    return groups


def _regrouped(groups: Groups) -> Groups:
    """With numbered names folded too, and a number put back wherever it never varies."""
    merged: Groups = {}
    for (pattern, entry), names in groups.items():
        merged.setdefault((_NUMBERED.sub(r"\1*", pattern), entry), []).extend(names)
    restored: Groups = {}
    for (pattern, entry), names in merged.items():
        pieces, first = pattern.split("."), names[0].split(".")
        for at, piece in enumerate(pieces if len(names) > 1 else ()):
            if "*" not in piece:
                continue
            # One layer of a kind is still one of the layers.
            word = piece.rstrip("_*") or pieces[at - 1]
            is_member = at < len(pieces) - 2 and re.fullmatch(_COLLECTION, word)
            if not is_member and all(name.split(".")[at] == first[at] for name in names):
                pieces[at] = first[at]
        restored.setdefault((".".join(pieces), entry), []).extend(names)
    return restored


def _merge_by_shape(
    groups: Groups, tensors: dict[str, Entry], kind_of: Callable[[str], Kind]
) -> Groups:
    """Thousands of names of one shape and kind become a group with no role, and the same sums."""
    sizes = Counter(entry for _, entry in groups)
    joined: Groups = {}
    for (pattern, entry), names in groups.items():
        if sizes[entry] > MOST_ROWS:
            first, kind = names[0], kind_of(names[0])
            # These are unpacked or set aside by their group's first name, so they stay apart.
            apart = first.endswith((".trellis", "_packed")) or f"{first}.absmax" in tensors
            if not (apart or PREDICTION.search(first)):
                pattern = _UNNAMED if kind == "weight" else f"{_UNNAMED}: {kind}"
        joined.setdefault((pattern, entry), []).extend(names)
    return joined


def _is_layer_bias(name: str, tensors: dict[str, Entry]) -> bool:
    """GPT-2's mask is attn.bias, and so is the bias of a linear layer that is called attn."""
    return name.endswith(("attn.bias", "attention.bias")) and f"{name[:-4]}weight" in tensors


def _is_mask(name: str, shape: tuple[int, ...]) -> bool:
    """A square of positions by positions, under whatever name its author gave it."""
    if len(shape) < 2 or shape[-1] != shape[-2] or set(shape[:-2]) - {1}:
        return False
    return bool(re.search(r"(mask|causal|tri[lu])$" if len(shape) < 4 else r"(?<!weight)$", name))


def _prediction_layers(groups: Groups, config: Mapping[str, Any]) -> tuple[str, ...]:
    """The prefixes of multi-token-prediction layers that are numbered like ordinary ones."""
    found = {
        match[1]
        for names in groups.values()
        if ".eh_proj." in names[0]
        for name in names[:8]
        if (match := re.match(r"(.*?\.\d+\.)(nextn\.)?eh_proj\.", name))
    }
    layers = config.get("num_hidden_layers")
    for extra in map(config.get, PREDICTION_LAYER_KEYS):
        if type(layers) is int and type(extra) is int:
            stacks = ("model.layers", "model.language_model.layers", "blk")
            found |= {f"{stack}.{layers + n}." for stack in stacks for n in range(min(extra, 8))}
    return tuple(found)


def _by_use(names: list[str], kind: Kind, predicting: tuple[str, ...]) -> dict[Use, list[str]]:
    if kind != "weight":
        return {"buffer" if kind == "buffer" else "scale": names}
    if PREDICTION.search(names[0]):
        return {"prediction": names}
    if not predicting:
        return {"weight": names}
    parts: dict[Use, list[str]] = {}
    for name in names:
        parts.setdefault("prediction" if name.startswith(predicting) else "weight", []).append(name)
    return parts


def _layers(pattern: str, names: list[str]) -> str:
    """0–2, 4–11"""
    if (at := pattern.find("*")) < 0:
        return ""
    texts = {start.partition(".")[0] for start in {name[at : at + 8] for name in names}}
    if not all(text.isascii() and text.isdigit() for text in texts):
        return ""
    numbers = set(map(int, texts))
    firsts = sorted(n for n in numbers if n - 1 not in numbers)
    lasts = sorted(n for n in numbers if n + 1 not in numbers)
    runs = [f"{a}–{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True)]
    return ", ".join(runs[:MOST_RUNS]) + (", …" if len(runs) > MOST_RUNS else "")
