"""The sizes and switches that one type spells in a way of its own."""

from collections.abc import Callable

from ...model.values import Values
from .draft import Draft, section


def _other_stack(name: str, default: int) -> Callable[[Draft, Values], None]:
    """The heads of the stack that `heads` is not about must divide the width too."""

    def write(draft: Draft, v: Values) -> None:
        own = draft.text.get(name, default)
        if own == draft.before["heads"] or not isinstance(own, int) or v["width"] % (own or 1):
            draft.put(name, v["heads"])

    return write


def _falcon(draft: Draft, v: Values) -> None:
    if draft.changed("kv_heads", "heads"):
        draft.put("num_kv_heads", v["kv_heads"])
        if not draft.text.get("new_decoder_architecture"):
            draft.put("multi_query", v["kv_heads"] == 1)
    draft.put("alibi", v["positions"] == "none")


def _mamba2_heads(draft: Draft, v: Values) -> None:
    if draft.has("mixer_heads"):
        pure = draft.text_type == "mamba2"
        draft.put("num_heads" if pure else "mamba_n_heads", v["mixer_heads"])
        draft.put("head_dim" if pure else "mamba_d_head", v["ssm_head_dim"])
        if draft.has("ssm_heads"):
            draft.put("mamba_d_ssm", v["mixer_width"])


def _granite(draft: Draft, v: Values) -> None:
    _mamba2_heads(draft, v)
    if draft.changed("positions"):
        draft.put("position_embedding_type", "rope" if v["positions"] == "rotary" else "nope")
    if not draft.has("mixer_heads") and draft.changed("width"):
        draft.text |= {"mamba_n_heads": 1, "mamba_d_head": "auto"}  # Checked, though unused.


def _dbrx(draft: Draft, v: Values) -> None:
    """transformers has no default for the first of these, and one that fails for the second."""
    draft.put("d_model", v["expert_input"])
    attention = section(draft.text, "attn_config")
    attention.setdefault("rope_theta", 500_000)
    attention["clip_qkv"] = attention.get("clip_qkv") or 8


def _mamba(draft: Draft, v: Values) -> None:
    draft.update("intermediate_size", v["mixer_width"])
    draft.put("time_step_rank", v["step_rank"])


def _lfm2(draft: Draft, v: Values) -> None:
    if draft.changed("ffn"):
        draft.put(("block_ff_dim", "intermediate_size"), v["ffn"])
        draft.put("block_auto_adjust_ff_dim", False)
    for name in ("block_dim", "conv_dim", "conv_dim_out"):
        draft.update(name, v["width"])
    draft.update("num_heads", v["heads"])


def _t5(draft: Draft, v: Values) -> None:
    draft.text.setdefault("decoder_start_token_id", 0)  # Training needs it, and it has no default.
    if draft.changed("gated"):
        draft.put("feed_forward_proj", "gated-gelu" if v["gated"] else "relu")
        draft.update("dense_act_fn", "gelu_new" if v["gated"] else "relu")
        draft.update("is_gated_act", bool(v["gated"]))


def _vit(draft: Draft, v: Values) -> None:
    for key in ("image", "patch"):
        sides = [v[key], v[f"{key}_across"]]
        draft.put(f"{key}_size", sides[0] if sides[0] == sides[1] else sides)
    if draft.has("pooled"):
        draft.update("pooler_output_size", v["pooled"])


def _gemma_scale(draft: Draft, v: Values) -> None:
    if draft.changed("head_dim"):
        draft.put("query_pre_attn_scalar", v["head_dim"])


KEYS_BY_TYPE: dict[str, Callable[[Draft, Values], None]] = {
    "bart": _other_stack("decoder_attention_heads", 16),
    "dbrx": _dbrx,
    "falcon": _falcon,
    "falcon_h1": _mamba2_heads,
    "gemma2": _gemma_scale,
    "gemma3_text": _gemma_scale,
    "gpt_bigcode": lambda draft, v: draft.put("multi_query", v["kv_heads"] == 1),
    "granitemoehybrid": _granite,
    "jamba": lambda draft, v: draft.put("mamba_dt_rank", v["step_rank"]),
    "lfm2": _lfm2,
    "mamba": _mamba,
    "mamba2": _mamba2_heads,
    "opt": lambda draft, v: draft.put("layer_norm_elementwise_affine", v["norm"] != "none"),
    "t5": _t5,
    "vit": _vit,
    "whisper": _other_stack("encoder_attention_heads", 6),
}
