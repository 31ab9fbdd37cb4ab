"""The keys, common to many types, that must keep up with a setting."""

from collections.abc import Hashable

from ...model import fields as f
from ...model.draft import Draft
from ...model.expressions import Expr
from ...model.readers import Read

ONE_ENTRY_FOR_EACH_LAYER = (
    *("layer_types", "layers_block_type", "mlp_layer_types", "hybrid_override_pattern"),
    *("indexer_types", "index_topk_pattern", "compress_ratios", "no_rope_layers"),
    *("layer_rope_theta", "num_attention_heads_per_layer", "gating_types", "attention_layers"),
    *("hybrid_layer_pattern", "moe_layer_freq", "attn_type_list"),
)


def write_dependent_keys(draft: Draft) -> None:
    v, roles = draft.values, draft.model.inventory.roles
    _resize_lists(draft)
    draft.write_own_keys()
    if f.tied.name in draft.model.blueprint.settings:
        for level in (draft.data, draft.text):
            level["tie_word_embeddings"] = bool(v[f.tied])
    if draft.changed(f.labels):
        draft.data.pop("id2label", None)
        draft.data.pop("label2id", None)
        draft.data["num_labels"] = v[f.labels]
    if draft.has(f.q_rank):
        draft.put("q_lora_rank", v[f.q_rank] or None)
    if draft.has(f.kv_rank):
        draft.put("num_key_value_heads", v[f.heads])  # The latent is expanded for every head.
    if draft.has(f.experts):
        _experts(draft)
    is_hybrid = draft.has(f.attention_layers) or draft.has(f.heads)
    if is_hybrid and roles["state_space"] and not roles["attention"]:
        draft.put("use_cache", False)  # A hybrid's cache fails where no layer attends.
    for family in (draft.model.family, draft.model.family.text):
        if family and family.write:
            family.write(draft)


def _resize_lists(draft: Draft) -> None:
    """Each list is carried on along its pattern to the model's depth."""
    for name in ONE_ENTRY_FOR_EACH_LAYER:
        entries = draft.text.get(name)
        if isinstance(entries, list | str) and entries and len(entries) != draft.values[f.layers]:
            # Entries past the last layer are those of prediction layers.
            own = entries[: draft.before[f.layers] or None]
            if all(isinstance(entry, Hashable) for entry in own):
                resized = draft.carried_on(own)
                draft.text[name] = "".join(map(str, resized)) if isinstance(own, str) else resized


def _experts(draft: Draft) -> None:
    v, roles = draft.values, draft.model.inventory.roles
    if draft.text.get("mlp_only_layers") and draft.has(f.expert_layers) and v[f.experts]:
        draft.update_indices("mlp_only_layers", ~f.expert_layers)
    if isinstance(draft.reader(f.expert_ffn), Expr) and not roles["ffn"]:
        draft.put("intermediate_size", v[f.expert_ffn])
    if isinstance(draft.reader(f.dense_layers), Read) and draft.changed(f.layers, f.dense_layers):
        draft.write_kinds("mlp_layer_types", {"sparse": f.expert_layers}, "dense")
        draft.update("first_k_dense_replace", v[f.dense_layers])
    if roles["experts"] and draft.has(f.expert_ffn) and (v[f.width] % 8 or v[f.expert_ffn] % 8):
        draft.data["experts_implementation"] = "eager"  # The default needs rows of 16 bytes.
    # Some routers pick among groups of experts first. One group is no constraint at all.
    groups, kept = draft.get("n_group"), draft.get("topk_group") or 1
    if isinstance(groups, int) and isinstance(kept, int) and groups > 1:
        size, rest = divmod(v[f.experts], groups)
        if rest or size < 2 or kept * size < v[f.experts_per_token]:
            draft.text |= {"n_group": 1, "topk_group": 1}
