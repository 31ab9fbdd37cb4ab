"""The types that describe their layers in a way of their own."""

from contextlib import suppress

from ...model.values import Values
from .draft import Draft
from .layer_lists import LONGEST_LIST, carried_on, each_layer


def _gemma4(draft: Draft, v: Values) -> None:
    layout, depth = v["layout"], v["layers"]
    is_global = [layout.is_global(layer, depth) for layer in each_layer(draft)]
    draft.put("layer_types", ["full_attention" if g else "sliding_attention" for g in is_global])
    draft.put("num_kv_shared_layers", depth - v["keyed"])
    draft.put("vocab_size_per_layer_input", v["layer_vocab"])
    if "per_layer_config" in draft.text:
        own = {"head_dim": v["global_head_dim"], "num_key_value_heads": v["global_kv_heads"]}
        draft.put("per_layer_config", {str(n): own for n, g in enumerate(is_global) if g})
    else:
        draft.put("global_head_dim", v["global_head_dim"])


def _gpt_neo(draft: Draft, v: Values) -> None:
    kinds = ["global", "local"]
    with suppress(TypeError, ValueError):  # No count depends on this key, so it is unchecked.
        runs = draft.text.get("attention_types") or ()
        kinds = [str(k) for run, times in runs for k in run * min(times, LONGEST_LIST)] or kinds
    kinds = [str(kind) for kind in carried_on(draft, kinds)]
    pairs = kinds[:2] * (len(kinds) // 2) == kinds
    draft.put("attention_types", [[kinds[:2], len(kinds) // 2]] if pairs else [[kinds, 1]])


def _laguna(draft: Draft, v: Values) -> None:
    if draft.changed("heads") or draft.text.get("num_attention_heads_per_layer"):
        draft.put("num_attention_heads", v["heads"])
        listed = [v["head_pattern"].at(layer) or v["heads"] for layer in each_layer(draft)]
        draft.update("num_attention_heads_per_layer", listed)


def _ernie(draft: Draft, v: Values) -> None:
    last = draft.text.get("moe_layer_end_index", -1)
    if isinstance(last, int) and last != -1:
        last = v["layers"] - 1 - max(draft.before["layers"] - 1 - last, 0)
        draft.put("moe_layer_end_index", max(last, 0))
        if last < 0:
            draft.put("moe_layer_start_index", max(v["dense_layers"], 1))


def _nemotron(draft: Draft, v: Values) -> None:
    draft.update("num_hidden_layers", v["layers"])
    if all(draft.text.get(name) is None for name in ("layer_types", "layers_block_type")):
        letters = draft.text.get("hybrid_override_pattern") or "ME*-"
        if len(letters) != v["layers"]:
            draft.put("hybrid_override_pattern", "".join(map(str, carried_on(draft, letters))))


LAYERS_BY_TYPE = {
    "ernie4_5_moe": _ernie,
    "gemma4_text": _gemma4,
    "gpt_neo": _gpt_neo,
    "laguna": _laguna,
    "nemotron_h": _nemotron,
}
