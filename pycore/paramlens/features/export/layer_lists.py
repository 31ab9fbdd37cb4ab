"""Keys that describe the layers one by one, carried on along their pattern to another depth."""

from collections.abc import Hashable, Sequence
from itertools import pairwise

from ...model.pattern import Pattern
from ...numerals import exact
from .draft import Draft
from .result import cannot

LONGEST_LIST = 2000
ONE_ENTRY_EACH = (
    *("layer_types", "layers_block_type", "mlp_layer_types", "hybrid_override_pattern"),
    *("indexer_types", "index_topk_pattern", "compress_ratios", "no_rope_layers"),
    *("layer_rope_theta", "num_attention_heads_per_layer", "gating_types", "attention_layers"),
    *("hybrid_layer_pattern", "moe_layer_freq", "attn_type_list"),
)
INDICES_OF = {"moe_layers": "expert_layers", "full_attn_idxs": "attention_layers"}
"""Lists of indices, and the value that counts the layers that they pick."""


def resize_lists(draft: Draft) -> None:
    text, depth = draft.text, draft.values["layers"]
    for name in ONE_ENTRY_EACH:
        entries = text.get(name)
        if isinstance(entries, list | str) and entries and len(entries) != depth:
            # Entries past the last layer are those of prediction layers.
            own = entries[: draft.before["layers"] or None]
            if all(isinstance(entry, Hashable) for entry in own):
                resized = carried_on(draft, own)
                text[name] = "".join(map(str, resized)) if isinstance(own, str) else resized
    if not draft.changed("layers"):
        return
    for name, counter in INDICES_OF.items():
        if text.get(name) is not None and draft.has(counter):
            text[name] = picked(draft, counter)
    if draft.has("cross_layers"):
        text["cross_attention_layers"] = picked(draft, "cross_layers")
    if text.get("mlp_only_layers") and draft.has("expert_layers") and draft.values["experts"]:
        text["mlp_only_layers"] = sorted({*each_layer(draft)} - {*picked(draft, "expert_layers")})


def each_layer(draft: Draft) -> range:
    depth = draft.values["layers"]
    if depth > LONGEST_LIST:
        raise cannot(
            "layers",
            f"A {draft.model.family.title} config lists its layers one by one, and layers={depth} "
            f"is over our limit of {exact(LONGEST_LIST)} for that.",
            LONGEST_LIST,
        )
    return range(depth)


def carried_on(draft: Draft, entries: Sequence[Hashable]) -> list[Hashable]:
    pattern = Pattern.of(entries)
    return [pattern.at(layer) for layer in each_layer(draft)]


def picked(draft: Draft, counter: str) -> list[int]:
    """The layers that `counter` counts: those that raise it when the model is grown by them."""
    counts = [draft.values.changed({"layers": n + 1})[counter] for n in each_layer(draft)]
    return [layer for layer, (was, now) in enumerate(pairwise([0, *counts])) if now > was]
