"""A config inside a link: a format version, a dot, and URL-safe base64 of zlib of its JSON.

Keys that we do not read are kept, so that a link made today serves whatever reads them later.
"""

import json
import zlib
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ..errors import ModelError
from ..model.blueprint import Blueprint
from ..model.config import refuse
from ..model.model import Model
from ..model.notes import QUANTISATION_KEYS
from .config_text import LARGEST_BYTES, parse_config
from .configs import from_config
from .links import deflated, inflated

VERSION = "1"
LEFT_OUT = ("_name_or_path", "name_or_path", "label2id", "id2label", "task_specific_params")
"""The first two may be a path on the user's machine."""
BULKY_BYTES = 400
LONGEST_LINK = 100_000


@lru_cache(maxsize=8)
def pack(blueprint: Blueprint) -> str:
    data = _tidied(blueprint.foreign or blueprint.data)
    for key in [key for key, value in data.items() if _is_bulky(key, value)]:
        without = {k: v for k, v in data.items() if k != key}
        if _reads_alike(without, blueprint):
            data = without
    text = deflated(_as_json(data))
    if len(text) > LONGEST_LINK:
        refuse(f"This config does not fit in a link of {LONGEST_LINK:,} characters.")
    return f"{VERSION}.{text}"


@lru_cache(maxsize=8)
def unpack(packed: str) -> Model:
    version, dot, text = packed.partition(".")
    if dot and version.isdigit() and version != VERSION:
        refuse("This link's config is in a newer format than this copy of Paramlens reads.")
    raw = inflated(text, LARGEST_BYTES)
    if version != VERSION or raw is None:
        refuse("This link's config is damaged or cut short. Copy the whole link again.")
    return from_config(parse_config(raw))


def _tidied(data: Mapping[str, Any]) -> dict[str, Any]:
    """Without what is private or long, but with all that the count and its notes depend on."""
    tidy: dict[str, Any] = {}
    if isinstance(data.get("id2label"), dict):
        tidy["num_labels"] = len(data["id2label"])
    for key, value in data.items():
        if key in LEFT_OUT or (key == "num_labels" and value is None):
            continue
        if key in QUANTISATION_KEYS and isinstance(value, dict) and value:
            tidy[key] = {"quant_method": value.get("quant_method"), "bits": value.get("bits")}
        elif key == "auto_map":
            tidy[key] = bool(value)
        else:
            tidy[key] = _tidied(value) if isinstance(value, dict) else value
    return tidy


def _as_json(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":"), sort_keys=True).encode()


def _is_bulky(key: str, value: object) -> bool:
    return not key.endswith("_config") and len(zlib.compress(_as_json(value), 9)) > BULKY_BYTES


def _reads_alike(data: Mapping[str, Any], blueprint: Blueprint) -> bool:
    try:
        other = from_config(data)
    except ModelError:
        return False
    if other.blueprint.warnings != blueprint.warnings:
        return False
    return other.inventory.roles == Model(blueprint).inventory.roles
