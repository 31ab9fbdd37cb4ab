"""Which of Gemma 4's layers see the whole context, and which reuse earlier keys and values."""

from typing import NamedTuple

from ..model.config import Config
from ..model.pattern import Pattern

LOCAL, GLOBAL = "sliding_attention", "full_attention"
_USUAL = Pattern((), (LOCAL,) * 5 + (GLOBAL,))
_OVERRIDES = "per_layer_config"
_HEAD_KEYS = {"head_dim", "num_key_value_heads"}


class Layout(NamedTuple):
    pattern: Pattern
    reusing: int
    """How many of the last layers have no keys and values of their own."""
    fewest_keyed: int
    """Layers that keep theirs however shallow the model is made: one of each kind must."""

    def keyed(self, layers: int) -> int:
        return max(layers - self.reusing, min(self.fewest_keyed, layers))

    def is_global(self, layer: int, layers: int) -> bool:
        """The last layer always is."""
        return layer == layers - 1 or self.pattern.at(layer) == GLOBAL

    def global_among(self, first: int, layers: int) -> int:
        if first and first == layers:
            return self.pattern.among(first - 1, GLOBAL) + 1
        return self.pattern.among(first, GLOBAL)


def read_layout(config: Config, layers: int) -> Layout:
    kinds = config.texts("layer_types", (LOCAL, GLOBAL))
    if kinds is not None and len(kinds) < layers:
        config.reject("layer_types", f"must name all {layers} layers")
    pattern = _USUAL if kinds is None else Pattern.of(kinds)
    reusing = config.size("num_kv_shared_layers", 0, low=0)
    once = pattern.start + pattern.cycle
    with_each_kind = 1 + max(once.index(kind) for kind in set(once))
    return Layout(pattern, reusing, min(with_each_kind, max(layers - reusing, 0)))


def global_heads(config: Config, layers: int, local: dict[str, int]) -> dict[str, int]:
    """Those of head_dim and num_key_value_heads that global layers have their own value for."""
    if config.find(_OVERRIDES):
        return _overridden(config, layers, local)
    own = {"head_dim": config.size("global_head_dim", 512)}
    key = "num_global_key_value_heads"
    if config.flag("attention_k_eq_v", False) and config.get(key) is not None:
        own["num_key_value_heads"] = config.size(key, 0)
    return own


def _overridden(config: Config, layers: int, local: dict[str, int]) -> dict[str, int]:
    """Newer files list the global layers' sizes layer by layer."""
    layout, overrides = read_layout(config, layers), config.section(_OVERRIDES)
    changes = {}
    for index in overrides.data:
        layer = overrides.section(index)
        if not (
            str(index).isdecimal() and len(str(index)) < 10 and layer.data.keys() <= _HEAD_KEYS
        ):
            config.reject(_OVERRIDES, "may only set layers' head_dim and num_key_value_heads")
        if own := {key: n for key in layer.data if (n := layer.size(key, 0)) != local[key]}:
            changes[int(index)] = own
    first = next(iter(changes.values()), {})
    alike = len(changes) == layout.global_among(layers, layers) and all(
        index < layers and layout.is_global(index, layers) and own == first
        for index, own in changes.items()
    )
    if changes and not alike:
        config.reject(_OVERRIDES, "must change all full-attention layers alike, and no others")
    return first
