"""A type that we lack, whose config names a class that we know.

A new name often comes with new tensors, so the config is searched for signs of them.
"""

import re
from collections.abc import Iterator
from functools import cache

from ..errors import quote
from .config import Config
from .family import Family
from .registry import find_family, module_names, recorded
from .unread_keys import SPELLINGS

MOST_KEYS_NAMED = 4
_PARTS = r"(?!init_)\w+_(config|cfg|tower|encoder)|\w*projector\w*"
_SIZES_AND_SWITCHES = (
    r"size|dims?|width|rank|depth|layers?|heads?|experts?|groups?|n|num|freq|interval|step"
    r"|bias|\w*norm|gated?|gating|sinks?|embed|embeddings?|lora|moe"
)
_NO_TENSORS = (
    r".*(rope|rotary|token_id|token_index|window|chunk|max_|dtype|nextn|mtp|quantiz|compression).*"
    r"|ep_size|qk_head_dim|norm_topk_prob|num_(beam\w+|return_sequences|labels)|.*ngram_size"
    r"|(is)?_.*"
)


def family_of_class(name: str) -> Family | None:
    """Only that family is imported. Of several that share the class, its namesake has it."""
    owners = [model_type for model_type, classes in _classes_by_type() if name in classes]
    owners.sort(key=lambda owner: not name.lower().startswith(re.sub("[-_]", "", owner)))
    return find_family(owners[0]) if owners else None


@cache
def _classes_by_type() -> list[tuple[str, set[str]]]:
    types = (name if recorded(name) else name.replace("_", "-") for name in module_names())
    return [(name, {*facts.classes.values()}) for name in types if (facts := recorded(name))]


def objections(config: Config, family: Family) -> Iterator[str]:
    """Why the model cannot be taken for that family's. Call this once its fields have been read.

    With `auto_map`, the class is the publisher's and only shares a name, so more is asked.
    """
    code = config.get("auto_map")
    for key in _unread(config):
        if code or re.fullmatch(_PARTS, key.rpartition(".")[2]):
            yield f"has {quote(key)}, which the class does not read"
    for loader, path in code.items() if isinstance(code, dict) else ():
        own = str(path).rpartition(".")[2]
        if str(loader).startswith("AutoModel") and own not in family.tasks:
            yield f"loads {quote(own)} from its publisher's code"
    for key, value in config.defaulted.items() if code else ():
        if not key.endswith("max_position_embeddings") and (value or "tie_" in key):
            yield f"leaves {key} to a default in its publisher's code"


def warnings(config: Config) -> list[str]:
    keys = [quote(key) for key in _unread(config)]
    listed = ", ".join(keys[:MOST_KEYS_NAMED]) + (" and more" if keys[MOST_KEYS_NAMED:] else "")
    text = f"The class does not read {listed}. Any tensors that other code adds are not counted."
    return [text] if keys else []


def _unread(config: Config) -> Iterator[str]:
    """The keys that sound like a part, a size or a switch, and that the class has no use for."""
    for key, value in config.data.items():
        name = str(key).lower()
        # Another name for a setting has been compared with the count already. A switch for
        # norms has not, where the class always has them.
        is_setting = re.fullmatch("|".join(SPELLINGS.values()), name.replace("_", ""))
        is_compared = is_setting and "norm" not in name
        if config.knows(name) or name in config.asked or re.fullmatch(_NO_TENSORS, name):
            continue
        is_off = value in (None, [], {}) or (value == 0 and "norm" not in name)
        is_every_layer = value == 1 and name.endswith(("freq", "interval", "step"))
        is_rate = isinstance(value, float) and value < 1
        if is_off or is_every_layer or is_rate or (is_compared and isinstance(value, int)):
            continue
        words = name.split("_")
        if re.fullmatch(_PARTS, name) or any(re.fullmatch(_SIZES_AND_SWITCHES, w) for w in words):
            yield f"{config.path}{key}"
    for section in config.sections.values():
        yield from _unread(section)
