"""Which layers see only recent tokens, by each type's own keys and defaults in transformers."""

from collections.abc import Callable, Sequence

from ...model.blocks.layer_lists import Among
from ...model.config import Config, refuse
from ...model.pattern import Pattern
from .language_model import LanguageModel

_FULL = ("full_attention", "attention", "global")
_LIMITED = ("sliding_attention", "chunked_attention", "local")
_MOST_LISTED = 100_000


def _all_but_every(period: int) -> Among:
    return lambda layers: layers - layers // period


def _listed(kinds: Sequence[object]) -> Among:
    pattern = Pattern.of([bool(kind) for kind in kinds])
    return lambda layers: pattern.among(layers, True)


def _from_layer(first: int) -> Among:
    return lambda layers: max(layers - first, 0)


def _alternate_up_to(last: int) -> Among:
    return lambda layers: (min(layers, last) + 1) // 2


def _with_rope(config: Config) -> Among:
    listed = config.sizes("no_rope_layers")
    return _listed(listed) if listed else _all_but_every(config.size("no_rope_layer_interval", 4))


def _without_rope(config: Config) -> Among:
    others = _with_rope(config)
    return lambda layers: layers - others(layers)


def _gpt_neo(config: Config) -> Among:
    """attention_types is a list of [kinds, repeats]."""
    runs = config.get("attention_types") or [[["global", "local"], 12]]
    kinds: list[str] = []
    for run in runs if isinstance(runs, list) else [None]:
        if not isinstance(run, list) or len(run) != 2:
            config.reject("attention_types", "must be a list of kinds and how often they repeat")
        each = Config({"attention_types": run[0], "repeats": run[1]})
        unit = each.texts("attention_types", ("global", "local")) or []
        room = max(_MOST_LISTED - len(kinds), 0) // max(len(unit), 1)
        kinds += unit * min(each.size("repeats", 1, low=0), room)
    return _listed([kind == "local" for kind in kinds])


_EVERY_LAYER = {"qwen3_moe": 4096} | dict.fromkeys(
    ("ministral3", "mixtral", "phi3", "phimoe", "starcoder2"), 0
)
"""Each type's default window; 0 for none."""
_SOME_LAYERS: dict[str, tuple[int, Callable[[Config], Among]]] = {
    "cohere2": (4096, lambda c: _all_but_every(c.size("sliding_window_pattern", 4))),
    "gemma2": (4096, lambda c: _all_but_every(2)),
    "gemma3": (4096, lambda c: _all_but_every(c.size("sliding_window_pattern", 6))),
    "gpt_neo": (256, _gpt_neo),
    "gpt_oss": (128, lambda c: _all_but_every(2)),
    "llama4": (8192, _with_rope),
    "mistral": (4096, lambda c: _from_layer(0)),
    "muse_glimmer": (2048, lambda c: lambda layers: 3 * layers // 4),
    "olmo3": (4096, lambda c: _all_but_every(4)),
    "qwen2": (4096, lambda c: _from_layer(c.size("max_window_layers", 28, low=0))),
    "qwen2_moe": (4096, lambda c: _alternate_up_to(c.size("max_window_layers", 28, low=0))),
    "qwen2_vl": (4096, lambda c: _from_layer(c.size("max_window_layers", 80, low=0))),
    "smollm3": (0, _without_rope),
}
"""The default window, and the rule that holds unless layer_types says otherwise."""
_SOME_LAYERS |= {"qwen3": _SOME_LAYERS["qwen2"], "qwen2_5_vl": _SOME_LAYERS["qwen2_vl"]}
_DEFAULTS = (
    _EVERY_LAYER
    | {name: size for name, (size, _) in _SOME_LAYERS.items()}
    # These families know their own layers, since the tensors differ.
    | {"deepseek_v4": 128, "gemma4": 512, "laguna": 512, "mimo_v2_flash": 129}
)
_KEYS = {"gpt_neo": "window_size", "llama4": "attention_chunk_size"}


def window_size(text: LanguageModel) -> int:
    """How many tokens a limited layer sees, its own included; 0 if no layer is limited."""
    model_type, config = text
    if model_type not in _DEFAULTS or _switched_off(text):
        return 0
    if model_type == "mimo_v2_flash" and config.get("sliding_window_size") is not None:
        return config.size("sliding_window_size", 0) + 1
    key = _KEYS.get(model_type, "sliding_window")
    if config.find(key) and config.get(key) is None:
        return 0
    size = config.size(key, _DEFAULTS[model_type], low=0)
    if size and text.is_encoder:
        if model_type not in ("gemma3", "gemma4") or config.get("is_causal") is False:
            refuse("We do not model this type’s window when it looks both ways.")
        return size // 2 * 2 + 1  # Half of it on each side of the token.
    return size


def limited_among(text: LanguageModel) -> Among:
    """How many of the first so many layers have the window."""
    model_type, config = text
    if model_type not in _SOME_LAYERS:
        return _from_layer(0)
    rule = _SOME_LAYERS[model_type][1](config)
    kinds = config.texts("layer_types", _FULL + _LIMITED) if model_type != "gpt_neo" else None
    if not kinds:
        return rule
    limited = [kind in _LIMITED for kind in kinds]
    # A saved config spells its rule out, and the rule knows best how added layers go on.
    if len(kinds) < 1000 and all(rule(n + 1) - rule(n) == on for n, on in enumerate(limited)):
        return rule
    return _listed(limited)


def ignores_window(text: LanguageModel) -> bool:
    """Whether the config asks for a window that its type does not have."""
    asked = text.config.get("sliding_window") and text.config.get("use_sliding_window") is not False
    return bool(asked) and text.model_type not in _DEFAULTS


def _switched_off(text: LanguageModel) -> bool:
    model_type, config = text
    if model_type == "smollm3" and config.get("layer_types"):
        return False
    has_switch = model_type.startswith(("qwen", "smollm3"))
    return has_switch and not config.flag("use_sliding_window", False)
