"""Weights that go with a model: adapters, projectors, drafts and importance matrices."""

import re
from collections.abc import Collection, Mapping
from math import prod
from typing import Any

from ...errors import ModelError
from ...numerals import exact
from .. import adapters
from ..config_text import LARGEST_BYTES
from . import protocol, selection
from .protocol import Reading, shown
from .safetensors import parse_object
from .weights import Weights

_ARCHITECTURES = ("clip", "eagle3", "dflash", "dspark")
_TABLE = re.compile(r"\.(embed_(tokens|in|out)|lm_head|wte|word_embeddings|shared)\.(weight|bias)$")


def is_add_on(weights: Weights) -> bool:
    """By content, since a merged model may well have "lora" in its file's name."""
    return (
        is_adapter(weights)
        or weights.metadata.get("general.type") in ("mmproj", "imatrix")
        or weights.metadata.get("general.architecture") in _ARCHITECTURES
    )


def is_adapter(weights: Weights) -> bool:
    if weights.metadata.get("general.type") == "adapter" or selection.is_adapter(weights.files[0]):
        return True
    allowed = len(weights.tensors) // 10
    for name in weights.tensors:
        allowed -= "lora_" not in name
        if allowed < 0:
            return False
    return bool(weights.tensors)


def read_adapter(weights: Weights, names: Collection[str] | None) -> Reading[dict[str, Any] | None]:
    """The adapter_config.json of these weights. A merged model may have kept one by accident."""
    first = weights.files[0]
    name = selection.json_beside(first, selection.ADAPTER_CONFIG, names)
    is_whole = weights.format == "GGUF" or re.match(r"model\b|consolidated", selection.base(first))
    if not name or not (
        is_adapter(weights) or (names and not is_whole and _has_peft_names(weights))
    ):
        return None
    try:
        return parse_object((yield from protocol.fetch(name, 0, LARGEST_BYTES)).data, 32)
    except ModelError:
        return None


def _has_peft_names(weights: Weights) -> bool:
    return all(name.startswith(("base_model.", "prompt_")) for name in weights.tensors)


def adapter_note(weights: Weights, config: Mapping[str, Any] | None, total: int) -> str:
    base = (config or {}).get("base_model_name_or_path")
    # A link carries this note, so a base model is named only if it looks like the Hub's.
    named = isinstance(base, str) and re.fullmatch(r"\w[\w.-]*/[\w.-]+", base)
    note = "These weights are an adapter, counted without its base model"
    note += f", {shown(str(base))}." if named else "."
    if config is None and any(map(_TABLE.search, weights.tensors)):
        return f"{note} Its tables may be trained or frozen: its adapter_config.json would tell."
    frozen = sum(
        prod(shape)
        for name, (shape, *_) in weights.tensors.items()
        if _is_frozen(name, config or {})
    )
    if 0 < frozen < total:
        note += (
            f" PEFT trains {exact(total - frozen)} of them. "
            f"The other {exact(frozen)} are frozen copies of the base model's tables."
        )
    return f"{note} {adapters.summary(config or {}, total - frozen)}".rstrip()


def _is_frozen(name: str, config: Mapping[str, Any]) -> bool:
    """PEFT saves a table that it adapts or that was resized, as well as one that it trains."""
    if name.endswith(".bias") and config.get("bias", "none") != "none":
        return False
    if ".base_layer." in name or ".original_module." in name:
        return True
    trained = config.get("modules_to_save")
    modules = trained if isinstance(trained, list) else []
    return bool(_TABLE.search(name)) and not any(f"{module}." in name for module in modules)
