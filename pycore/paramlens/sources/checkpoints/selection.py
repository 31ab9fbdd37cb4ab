"""Which of a folder's files make one set of weights, and which set is the model."""

import re
from collections.abc import Collection
from typing import NamedTuple

from .protocol import MOST_FILES

USUAL = ("model.safetensors", "model.safetensors.index.json")
"""What transformers looks for, in its order."""
_PART = re.compile(r"(.*[-_.])(\d{1,6})(-of-(\d{1,6})(?:\.\w+)+)")
_WEIGHTS = r"\.(safetensors(\.header|\.index(\.\w+)?\.json)?|gguf)$"
_PICKLES = r"(model|consolidated|ckpt|checkpoint)[^/]*\.(bin|pth?|ckpt)$"
_ADD_ONS = "mmproj|projector|imatrix|mtp|eagle3?|dflash|dspark|draft|adapters?|lora|optimizer"
_SUPPORTING = r"ggml-vocab|\d_dense|v?ae|(text|image)_encoder|safety_checker|tokenizer|vocoder"
_STEP = re.compile(r"(?:checkpoint|ckpt|step|iter|epoch)[-_]?(\d{1,18})")
ADAPTER_WEIGHTS, ADAPTER_CONFIG = "adapter_model.safetensors", "adapter_config.json"


class Candidate(NamedTuple):
    """A config, if there is one, and the sets of weights that go with it, the likeliest first."""

    config: str | None
    sets: list[str]


def candidates(names: Collection[str] | None) -> list[Candidate]:
    """The models in a folder, the main one first. Shared by the disk, the page and the Hub."""
    if names is None:
        return [Candidate("config.json", [*USUAL, ADAPTER_WEIGHTS])]
    by_config: dict[str | None, list[str]] = {}
    for name in sets(names):
        by_config.setdefault(nearest(name, "config.json", names), []).append(name)
    found = [Candidate(*pair) for pair in by_config.items()]
    configs = [name for name in _visible(names) if base(name) == "config.json"]
    top = min(configs, key=lambda name: (name.count("/"), name), default=None)
    # The top-level config names the main model, even if its own weights are missing.
    others = [other for other in found if other.config != top]
    if top and all(other.sets[0].startswith(folder_of(top)) for other in others):
        return [Candidate(top, by_config.get(top, [])), *others]
    return found


def beside(name: str, other: str) -> str:
    return name[: name.rfind("/") + 1] + other


def base(name: str) -> str:
    return name.rpartition("/")[2]


def folder_of(name: str) -> str:
    """Empty, or ending in a slash."""
    return beside(name, "")


def is_add_on(name: str) -> bool:
    """Named as weights that go with a model, but are not the model that its config describes."""
    return _add_on_score(name) > 0


def is_adapter(name: str) -> bool:
    """Named as PEFT and MLX name an adapter's weights."""
    return bool(re.match(r"adapter_model\b|(\d+_)?adapters\.", base(name)))


def is_peft(name: str, names: Collection[str]) -> bool:
    """An adapter that has its own config, and so is a model in its own right."""
    return is_adapter(name) and beside(name, ADAPTER_CONFIG) in names


def is_weights(name: str) -> bool:
    return bool(re.search(_WEIGHTS, name.lower()))


def is_index(name: str) -> bool:
    return bool(re.search(r"\.index(\.\w+)?\.json$", name))


def numbered_like(name: str, names: Collection[str]) -> list[str]:
    """Every part that a name such as model-00002-of-00003.safetensors implies."""
    if not (match := _PART.fullmatch(name)):
        return [name]
    stem, number, ending, count = match.groups()
    parts = [
        f"{stem}{n:0{len(number)}}{ending}" for n in range(min(int(count), MOST_FILES + 1) + 1)
    ]
    # Some publishers count from zero: up to the number in the name, or up to one less.
    if parts[0] not in names and parts[0] != name:
        del parts[0]
    return parts if name in parts else [name]


def index_for(name: str, names: Collection[str] | None) -> str | None:
    """The index that lists a shard, which knows of parts that its name does not imply."""
    match = _PART.fullmatch(name)
    index = f"{match[1][:-1]}.safetensors.index.json" if match else ""
    return index if names and index in names and name.endswith(".safetensors") else None


def sets(names: Collection[str]) -> list[str]:
    """One file from each set of weights, the likeliest to be the model first."""
    found: dict[str, str] = {}
    for name in sorted(_visible(names)):
        if is_weights(name):
            match = _PART.fullmatch(name)
            found.setdefault(match[1] + match[3] if match else name, name)
        elif re.search(_PICKLES, name):
            found.setdefault(folder_of(name), name)  # One is enough to say why none is read.
    return sorted(found.values(), key=lambda name: _rank(name, names))


def nearest(name: str, wanted: str, names: Collection[str]) -> str | None:
    """The JSON file `wanted` beside `name`, or else in the nearest folder above it."""
    while name:
        if found := json_beside(name, wanted, names):
            return found
        name = name.rpartition("/")[0]
    return None


def json_beside(name: str, wanted: str, names: Collection[str] | None) -> str | None:
    """A browser's second download of config.json is "config (1).json"."""
    usual = beside(name, wanted)
    if names is None or usual in names:
        return usual
    renamed = (f"{usual[:-5]}{gap}({n}).json" for n in range(1, 100) for gap in (" ", ""))
    return next((other for other in renamed if other in names), None)


def _visible(names: Collection[str]) -> list[str]:
    return [name for name in names if not re.search(r"(^|/)(\.|__MACOSX/)", name)]


def _add_on_score(name: str) -> int:
    """2 for mtp-Big.gguf, which is surely not the model; 1 for Big-MTP.gguf, which may be."""
    name = name.lower()
    if re.search(f"(^|/)({_ADD_ONS})(?![a-z])|mmproj", name):
        return 2
    return int(bool(re.search(f"(?<![a-z])({_ADD_ONS}|{_SUPPORTING})(?![a-z])", name)))


def _rank(name: str, names: Collection[str]) -> tuple[object, ...]:
    file, step = base(name), _STEP.search(name)
    adapts = is_peft(name, names)
    return (
        _add_on_score(folder_of(name) if adapts else name),
        not is_weights(name),
        name.count("/"),
        adapts,
        (step is not None, -int(step[1]) if step else 0),  # The finished model, or the latest.
        USUAL.index(file) if file in USUAL else len(USUAL),
        file.lower().endswith(".gguf"),
        not file.startswith("model"),
        not is_index(file),
        bool(re.search(r"\.(fp16|bf16|non_ema)\b", file)),
        name,
    )
