"""The types whose attention layers differ from each other in more than a window."""

from ...model.pattern import Pattern
from ...model.values import Values
from .language_model import LanguageModel
from .layer_kinds import Attention, plain
from .windows import window_size


def _deepseek_v4(v: Values, text: LanguageModel) -> list[Attention]:
    """Every layer has a window, and most see compressed entries too. A key is its own value."""
    sparse = v["kinds"].among(v["layers"], "compressed_sparse_attention")
    heavy = v["kinds"].among(v["layers"], "heavily_compressed_attention")
    sizes = v["head_dim"], 2 * v["heads"] * v["head_dim"]
    index_sizes = v["index_dim"], v["index_heads"] * v["index_dim"]
    picks = text.config.size("index_topk", 512)
    return [
        Attention("sliding", v["layers"], *sizes, window_size(text)),
        Attention("compressed", sparse, *sizes, picks=picks, tokens_per_entry=v["sparse_rate"]),
        Attention("compressed", heavy, *sizes, tokens_per_entry=v["heavy_rate"]),
        Attention("indexer", sparse, *index_sizes, tokens_per_entry=v["sparse_rate"]),
    ]


def _gemma4(v: Values, text: LanguageModel) -> list[Attention]:
    wide = v.changed({"head_dim": v["global_head_dim"], "kv_heads": v["global_kv_heads"]})
    full = plain(wide, "full", v["keyed_global"])
    local = plain(v, "sliding", v["keyed"] - full.layers, window_size(text))
    return [
        full,
        local,
        full._replace(kind="shared", keeps=0, layers=v["global"] - full.layers),
        local._replace(kind="shared", keeps=0, layers=v["layers"] - v["global"] - local.layers),
    ]


def _mimo(v: Values, text: LanguageModel) -> list[Attention]:
    both, sliding = v["head_dim"] + v["value_dim"], v["sliding_layers"]
    keeps, products = v["kv_heads"] * both, v["heads"] * both
    return [
        Attention("full", v["layers"] - sliding, keeps, products),
        Attention("sliding", sliding, 2 * keeps, products, window_size(text)),
    ]


def _laguna(v: Values, text: LanguageModel) -> list[Attention]:
    """Its layers differ in their heads as well as their windows."""
    window, heads = window_size(text), v["head_pattern"]
    listed = text.config.texts("layer_types", ("full_attention", "sliding_attention")) or []
    slides = Pattern.of([kind == "sliding_attention" for kind in listed])
    depth = max(len(listed), len(heads.start) + len(heads.cycle))
    pairs = [(heads.at(n), window if slides.at(n) else 0) for n in range(depth)]
    pattern, found = Pattern.of(pairs), []
    for own, size in dict.fromkeys(pairs):
        layer = v.changed({"heads": own}) if own else v
        count = pattern.among(v["layers"], (own, size))
        found.append(plain(layer, "sliding" if size else "full", count, size))
    return found


def _albert(v: Values, text: LanguageModel) -> list[Attention]:
    return [plain(v, "full", v["layers"] * v["layers_per_group"])]


OWN_LAYOUTS = {
    "albert": _albert,
    "deepseek_v4": _deepseek_v4,
    "gemma4": _gemma4,
    "laguna": _laguna,
    "mimo_v2_flash": _mimo,
}
