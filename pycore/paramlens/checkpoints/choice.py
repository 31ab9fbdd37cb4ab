"""Which of a folder's files make one set of weights, and which set is the model."""

import re
from collections.abc import Collection

from .protocol import MOST_FILES

USUAL = ("model.safetensors", "model.safetensors.index.json")
"""What transformers looks for, in its order."""
_PART = re.compile(r"(.*[-_.])(\d{1,6})(-of-(\d{1,6})(?:\.\w+)+)")
_WEIGHTS = r"\.(safetensors(\.header|\.index(\.\w+)?\.json)?|gguf)$"
_PICKLES = r"(model|consolidated|ckpt|checkpoint)[^/]*\.(bin|pth?|ckpt)$"
_ADD_ONS = r"mmproj|adapter|(\b|_)lora(\b|_)|imatrix|ggml-vocab|optimizer"


def beside(name: str, other: str) -> str:
    return name[: name.rfind("/") + 1] + other


def base(name: str) -> str:
    return name.rpartition("/")[2]


def is_add_on(name: str) -> bool:
    """Weights that go with a model, but are not the model that its config describes."""
    return bool(re.search(_ADD_ONS, base(name).lower()))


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
    """A file that stands for each set of weights, the likeliest to be the model first."""
    found: dict[str, str] = {}
    visible = [name for name in names if not re.search(r"(^|/)\.", name)]
    for name in sorted(filter(is_weights, visible)):
        match = _PART.fullmatch(name)
        found.setdefault(match[1] + match[3] if match else name, name)
    pickles = sorted(name for name in visible if re.search(_PICKLES, name))
    return sorted(found.values(), key=_rank) + pickles[:1]


def config_for(name: str, names: Collection[str] | None) -> str | None:
    """The config beside `name`. A browser's second download of it is "config (1).json"."""
    usual = beside(name, "config.json")
    if names is None or usual in names:
        return usual
    renamed = re.escape(usual[:-5]) + r" ?\(\d+\)\.json"
    return min((other for other in names if re.fullmatch(renamed, other)), default=None)


def _rank(name: str) -> tuple[object, ...]:
    file = base(name)
    return (
        name.count("/"),
        is_add_on(name),
        USUAL.index(file) if file in USUAL else len(USUAL),
        file.lower().endswith(".gguf"),
        not file.startswith("model"),
        not is_index(file),
        name,
    )
