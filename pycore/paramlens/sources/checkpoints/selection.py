"""Which of a folder's files make one set of weights, and which set is the model."""

import re
from collections.abc import Collection
from typing import NamedTuple

from .protocol import MOST_FILES

USUAL = ("model.safetensors", "model.safetensors.index.json")
"""What transformers looks for, in its order."""
USUAL_ARCHIVES = ("pytorch_model.bin", "pytorch_model.bin.index.json")
OTHER_CONFIGS = ("params.json", "hparams.json", "model_config.yaml")
"""What other codebases call a config.json."""
_PART = re.compile(r"(.*[-_.])(\d{1,6})(-of-(\d{1,6})(?:\.\w+)+)")
_WEIGHTS = r"\.(safetensors(\.header|\.index(\.\w+)?\.json)?|gguf)$"
_ARCHIVES = r"\.(bin|pth?|ckpt|npz|pth\.tar)(\.index(\.\w+)?\.json)?$"
_NAMED_AS_A_MODEL = r"(model|consolidated|ckpt|checkpoint|weights)[^/]*$"
_TRAINING_STATE = (
    r"(^|/)(optim|scheduler|scaler|rng_state|random_states|training_args|openvino)[^/]*$"
)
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
        return [Candidate("config.json", [*USUAL, ADAPTER_WEIGHTS, *USUAL_ARCHIVES])]
    by_config: dict[str | None, list[str]] = {}
    for name in sets(names):
        config = nearest(name, "config.json", names) or other_config(name, names)
        by_config.setdefault(config, []).append(name)
    if not by_config and "config.json" not in names and (config := other_config("", names)):
        by_config[config] = []
    found = [Candidate(*pair) for pair in by_config.items()]
    configs = [name for name in _visible(names) if base(name) == "config.json"]
    top = min(configs, key=lambda name: (name.count("/"), name), default=None)
    # The top-level config names the main model, even if its own weights are missing.
    others = [other for other in found if other.config != top]
    if top and all(other.sets[0].startswith(folder_of(top)) for other in others):
        return [Candidate(top, by_config.get(top, [])), *others]
    return found


def other_config(name: str, names: Collection[str]) -> str | None:
    return next((path for other in OTHER_CONFIGS if (path := beside(name, other)) in names), None)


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


def is_archive(name: str) -> bool:
    """Named as torch.save's or numpy.savez's files are, or as their index."""
    return bool(re.search(_ARCHIVES, name.lower()))


def is_slice(name: str, names: Collection[str]) -> bool:
    """Under tensor parallelism, each file has every tensor's name and a part of its values."""
    match = re.fullmatch(r"(.*(?:consolidated\.|mp_rank_))(\d\d)(\D.*)", name)
    return bool(match and (match[2] != "00" or f"{match[1]}01{match[3]}" in names))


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
    index = f"{match[1][:-1]}.{name.rpartition('.')[2]}.index.json" if match else ""
    return index if names and index in names else None


def sets(names: Collection[str]) -> list[str]:
    """One file from each set of weights, the likeliest to be the model first."""
    found: dict[str, str] = {}
    for name in sorted(_visible(names)):
        if is_weights(name) or _may_be_a_model(name, names):
            match = _PART.fullmatch(name)
            found.setdefault(match[1] + match[3] if match else name, name)
    return sorted(found.values(), key=lambda name: _rank(name, names))


def siblings(name: str, names: Collection[str]) -> list[str]:
    """The other single files of its folder and ending. An add-on has none, and is none."""
    folder, ending = folder_of(name), name.rpartition(".")[2]
    alike = [n for n in names if folder_of(n) == folder and n.endswith(f".{ending}") and n != name]
    single = [n for n in sets(alike) if not (_PART.fullmatch(n) or is_add_on(base(n)))]
    return [] if is_add_on(base(name)) else single


def differ_by_number(one: str, other: str) -> bool:
    return re.split(r"\d+", one) == re.split(r"\d+", other)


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


def _may_be_a_model(name: str, names: Collection[str]) -> bool:
    """Data sets have the same endings, so a .bin, or a file beside a config, goes by its name."""
    if not is_archive(name) or re.search(_TRAINING_STATE, name):
        return False
    is_doubtful = name.endswith(".bin") or beside(name, "config.json") in names
    return not is_doubtful or bool(re.search(_NAMED_AS_A_MODEL, name))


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
        file.lower().endswith((".gguf", ".npz")),
        not file.startswith(("model", "pytorch_model")),
        not is_index(file),
        bool(re.search(r"\.(fp16|bf16|non_ema)\b", file)),
        name,
    )
