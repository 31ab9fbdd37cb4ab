"""The keys that a family reads with a function, and those that must keep up with a setting."""

from collections.abc import Callable
from typing import Any

from ..architecture.fields import Read, Under
from ..architecture.values import Follows
from .draft import Draft, put, section
from .layer_lists import carried_on, each_layer, picked

READ_FROM = {
    "width": "hidden_size",
    "experts": ("num_local_experts", "num_experts", "n_routed_experts"),
    "experts_per_token": "num_experts_per_tok",
    "shared_ffn": "moe_shared_expert_intermediate_size",
    "decoder_layers": "num_decoder_layers",
    "decoder_ffn": "decoder_ffn_dim",
}
"""Where a value goes back to, in the families that do not read it as a plain size."""
PURE_MIXERS = ("mamba", "mamba2")


def write_own_keys(draft: Draft) -> None:
    v = draft.values
    for key, names in READ_FROM.items():
        if isinstance(_field(draft, key), Read):
            draft.put(names, v[key])
    draft.update("n_embed", v["width"])
    if "tied" in draft.model.blueprint.settings:
        for level in (draft.data, draft.text):
            level["tie_word_embeddings"] = bool(v["tied"])
    if draft.changed("labels"):
        draft.data.pop("id2label", None)
        draft.data.pop("label2id", None)
        draft.data["num_labels"] = v["labels"]
    if draft.has("q_rank"):
        draft.put("q_lora_rank", v["q_rank"] or None)
    if draft.has("kv_rank"):
        draft.put("num_key_value_heads", v["heads"])  # The latent is expanded for every head.
    if draft.changed("image_output"):
        name = "hidden_size" if draft.type == "qwen2_vl" else "out_hidden_size"
        put(section(draft.data, "vision_config"), name, v["image_output"])
    if draft.has("experts"):
        _experts(draft)
    roles = draft.model.inventory.roles
    if roles["state_space"] and not roles["attention"] and draft.text_type not in PURE_MIXERS:
        draft.put("use_cache", False)  # A hybrid's cache fails where no layer attends.
    if write := BY_TYPE.get(draft.text_type):
        write(draft, v)


def _field(draft: Draft, key: str) -> object:
    field = draft.fields.get(key)
    return field.field if isinstance(field, Under) else field


def _experts(draft: Draft) -> None:
    v = draft.values
    if isinstance(_field(draft, "expert_ffn"), Follows) and not draft.model.inventory.roles["ffn"]:
        draft.put("intermediate_size", v["expert_ffn"])
    if isinstance(_field(draft, "dense_layers"), Read) and draft.changed("layers", "dense_layers"):
        sparse = set(picked(draft, "expert_layers"))
        draft.put("mlp_layer_types", ["sparse" if n in sparse else "dense" for n in each_layer(draft)])
        draft.update("first_k_dense_replace", v["dense_layers"])
    # DeepSeek's router picks among groups of experts first. One group is no constraint at all.
    usual = (8, 4) if draft.text_type in ("deepseek_v3", "deepseek_v32") else (1, 1)
    groups, kept = (draft.text.get(k, n) for k, n in zip(("n_group", "topk_group"), usual, strict=True))
    if isinstance(groups, int) and isinstance(kept, int) and groups > 1:
        size, rest = divmod(v["experts"], groups)
        if rest or size < 2 or kept * size < v["experts_per_token"]:
            draft.text |= {"n_group": 1, "topk_group": 1}


def _other_stack(name: str, default: int) -> Callable[[Draft, Any], None]:
    """The heads of the stack that `heads` is not about must divide the width too."""

    def write(draft: Draft, v: Any) -> None:
        own = draft.text.get(name, default)
        if own == draft.before["heads"] or not isinstance(own, int) or v["width"] % (own or 1):
            draft.put(name, v["heads"])

    return write


def _falcon(draft: Draft, v: Any) -> None:
    if draft.changed("kv_heads", "heads"):
        draft.put("num_kv_heads", v["kv_heads"])
        if not draft.text.get("new_decoder_architecture"):
            draft.put("multi_query", v["kv_heads"] == 1)
    draft.put("alibi", v["positions"] == "none")


def _mamba2_heads(draft: Draft, v: Any) -> None:
    if draft.has("mixer_heads"):
        pure = draft.text_type == "mamba2"
        draft.put("num_heads" if pure else "mamba_n_heads", v["mixer_heads"])
        draft.put("head_dim" if pure else "mamba_d_head", v["ssm_head_dim"])
        if draft.has("ssm_heads"):
            draft.put("mamba_d_ssm", v["mixer_width"])


def _granite(draft: Draft, v: Any) -> None:
    _mamba2_heads(draft, v)
    if draft.changed("positions"):
        draft.put("position_embedding_type", "rope" if v["positions"] == "rotary" else "nope")
    if not draft.has("mixer_heads") and draft.changed("width"):
        draft.text |= {"mamba_n_heads": 1, "mamba_d_head": "auto"}  # Checked, though unused.


def _dbrx(draft: Draft, v: Any) -> None:
    """transformers has no default for the first of these, and one that fails for the second."""
    draft.put("d_model", v["expert_input"])
    attention = section(draft.text, "attn_config")
    attention.setdefault("rope_theta", 500_000)
    attention["clip_qkv"] = attention.get("clip_qkv") or 8


def _mamba(draft: Draft, v: Any) -> None:
    draft.update("intermediate_size", v["mixer_width"])
    draft.put("time_step_rank", v["step_rank"])


def _gemma4(draft: Draft, v: Any) -> None:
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


def _gpt_neo(draft: Draft, v: Any) -> None:
    kinds = ["global", "local"]
    try:
        runs = draft.text.get("attention_types") or ()
        kinds = [str(k) for run, times in runs for k in run * min(times, 1000)] or kinds
    except (TypeError, ValueError):
        pass
    kinds = [str(kind) for kind in carried_on(draft, kinds)]
    pairs = kinds[:2] * (len(kinds) // 2) == kinds
    draft.put("attention_types", [[kinds[:2], len(kinds) // 2]] if pairs else [[kinds, 1]])


def _laguna(draft: Draft, v: Any) -> None:
    if draft.changed("heads") or draft.text.get("num_attention_heads_per_layer"):
        draft.put("num_attention_heads", v["heads"])
        listed = [v["head_pattern"].at(layer) or v["heads"] for layer in each_layer(draft)]
        draft.update("num_attention_heads_per_layer", listed)


def _lfm2(draft: Draft, v: Any) -> None:
    if draft.changed("ffn"):
        draft.put(("block_ff_dim", "intermediate_size"), v["ffn"])
        draft.put("block_auto_adjust_ff_dim", False)
    for name in ("block_dim", "conv_dim", "conv_dim_out"):
        draft.update(name, v["width"])
    draft.update("num_heads", v["heads"])


def _ernie(draft: Draft, v: Any) -> None:
    last = draft.text.get("moe_layer_end_index", -1)
    if isinstance(last, int) and last != -1:
        last = v["layers"] - 1 - max(draft.before["layers"] - 1 - last, 0)
        draft.put("moe_layer_end_index", max(last, 0))
        if last < 0:
            draft.put("moe_layer_start_index", max(v["dense_layers"], 1))


def _nemotron(draft: Draft, v: Any) -> None:
    draft.update("num_hidden_layers", v["layers"])
    if all(draft.text.get(name) is None for name in ("layer_types", "layers_block_type")):
        letters = draft.text.get("hybrid_override_pattern") or "ME*-"
        if len(letters) != v["layers"]:
            draft.put("hybrid_override_pattern", "".join(map(str, carried_on(draft, letters))))


def _t5(draft: Draft, v: Any) -> None:
    draft.text.setdefault("decoder_start_token_id", 0)  # Training needs it, and it has no default.
    if draft.changed("gated"):
        draft.put("feed_forward_proj", "gated-gelu" if v["gated"] else "relu")
        draft.update("dense_act_fn", "gelu_new" if v["gated"] else "relu")
        draft.update("is_gated_act", bool(v["gated"]))


def _vit(draft: Draft, v: Any) -> None:
    for key in ("image", "patch"):
        sides = [v[key], v[f"{key}_across"]]
        draft.put(f"{key}_size", sides[0] if sides[0] == sides[1] else sides)
    if draft.has("pooled"):
        draft.update("pooler_output_size", v["pooled"])


def _gemma_scale(draft: Draft, v: Any) -> None:
    if draft.changed("head_dim"):
        draft.put("query_pre_attn_scalar", v["head_dim"])


BY_TYPE: dict[str, Callable[[Draft, Any], None]] = {
    "bart": _other_stack("decoder_attention_heads", 16),
    "dbrx": _dbrx,
    "ernie4_5_moe": _ernie,
    "falcon": _falcon,
    "falcon_h1": _mamba2_heads,
    "gemma2": _gemma_scale,
    "gemma3_text": _gemma_scale,
    "gemma4_text": _gemma4,
    "gpt_bigcode": lambda draft, v: draft.put("multi_query", v["kv_heads"] == 1),
    "gpt_neo": _gpt_neo,
    "granitemoehybrid": _granite,
    "jamba": lambda draft, v: draft.put("mamba_dt_rank", v["step_rank"]),
    "laguna": _laguna,
    "lfm2": _lfm2,
    "mamba": _mamba,
    "mamba2": _mamba2_heads,
    "nemotron_h": _nemotron,
    "opt": lambda draft, v: draft.put("layer_norm_elementwise_affine", v["norm"] != "none"),
    "t5": _t5,
    "vit": _vit,
    "whisper": _other_stack("encoder_attention_heads", 6),
}
