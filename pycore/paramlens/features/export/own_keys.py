"""The keys that a family reads with a function, and those that must keep up with a setting."""

from ...model.config import Names
from ...model.fields import Read
from ...model.values import Follows
from .draft import Draft, put, section
from .keys_by_type import KEYS_BY_TYPE
from .layer_lists import each_layer, picked
from .layers_by_type import LAYERS_BY_TYPE

READ_FROM: dict[str, Names] = {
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
        if isinstance(draft.field(key), Read):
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
    if write := KEYS_BY_TYPE.get(draft.text_type) or LAYERS_BY_TYPE.get(draft.text_type):
        write(draft, v)


def _experts(draft: Draft) -> None:
    v = draft.values
    if isinstance(draft.field("expert_ffn"), Follows) and not draft.model.inventory.roles["ffn"]:
        draft.put("intermediate_size", v["expert_ffn"])
    if isinstance(draft.field("dense_layers"), Read) and draft.changed("layers", "dense_layers"):
        sparse = set(picked(draft, "expert_layers"))
        draft.put(
            "mlp_layer_types", ["sparse" if n in sparse else "dense" for n in each_layer(draft)]
        )
        draft.update("first_k_dense_replace", v["dense_layers"])
    if draft.model.inventory.roles["experts"] and (v["width"] % 8 or v["expert_ffn"] % 8):
        draft.data["experts_implementation"] = "eager"  # The default needs rows of 16 bytes.
    # DeepSeek's router picks among groups of experts first. One group is no constraint at all.
    usual = (8, 4) if draft.text_type in ("deepseek_v3", "deepseek_v32") else (1, 1)
    groups, kept = (
        draft.text.get(k, n) for k, n in zip(("n_group", "topk_group"), usual, strict=True)
    )
    if isinstance(groups, int) and isinstance(kept, int) and groups > 1:
        size, rest = divmod(v["experts"], groups)
        if rest or size < 2 or kept * size < v["experts_per_token"]:
            draft.text |= {"n_group": 1, "topk_group": 1}
