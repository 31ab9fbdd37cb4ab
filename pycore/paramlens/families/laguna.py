"""Laguna: gated attention, in layers that need not all have as many heads."""

from math import gcd

from ..model import fields as f
from ..model.blocks.attention import (
    CACHE,
    HEAD_NORMS,
    KEY,
    OUTPUT,
    QUERY,
    QUERY_SIZE,
    VALUE,
    output_gate,
)
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import listed_ffn_kinds, routed_experts, router, shared_expert
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Field, choose
from ..model.family import USUAL_RULES, Divides, Family
from ..model.patterns import Pattern, each_layer
from ..model.readers import Fields, Read, Size
from ..model.settings import MILLION
from ..model.windows import Window, no_layers
from ._layer_kinds import sized_by_layer
from .qwen3_moe import qwen3_moe

_LIST = "num_attention_heads_per_layer"
_MOST_HEAD_COUNTS = 64
_gates_heads = Field[int]("gates_heads")
_head_pattern = Field[Pattern]("head_pattern")
GATING: Fields = {
    # Any other value, even false, gates each number of a head.
    _gates_heads: Read(lambda c: not c.find("gating") or c.get("gating") in (True, "per-head"))
}
SIZED_BY_HEADS = group(QUERY, output_gate(choose(_gates_heads, f.heads, QUERY_SIZE)), OUTPUT, CACHE)


def _adapt(family: Family, config: Config) -> Family:
    counts = each_layer(config, _LIST, config.sizes(_LIST, low=1))
    if len(set(counts)) > _MOST_HEAD_COUNTS or max(counts, default=0) > MILLION:
        config.reject(_LIST, f"may hold {_MOST_HEAD_COUNTS} different sizes of up to a million")
    counts = counts or [config.size("num_attention_heads", high=MILLION)]
    pattern, sized = sized_by_layer(SIZED_BY_HEADS, f.heads, counts, "{}_heads", "With {} heads")
    others = gcd(*(heads for heads in counts if heads != counts[0]))
    return family.changed(
        fields={f.heads: counts[0], _head_pattern: pattern, f.heads_of_other_layers: others},
        attention=group(sized, KEY, VALUE, HEAD_NORMS),
    )


def _write(draft: Draft) -> None:
    heads, pattern = draft.values[f.heads], draft.values[_head_pattern]
    if draft.changed(f.heads) or draft.text.get(_LIST):
        draft.put("num_attention_heads", heads)
        draft.update(_LIST, [pattern.at(layer) or heads for layer in draft.each_layer()])


laguna = qwen3_moe.derive(
    "laguna",
    "Laguna",
    fields={
        **listed_ffn_kinds(1),
        **GATING,
        f.shared_ffn: Size("shared_expert_intermediate_size"),
    },
    experts=group(router(bias=True), routed_experts(), shared_expert(bias=f.ffn_bias)),
    window=Window(no_layers),
    rules=(*USUAL_RULES, Divides(f.kv_heads.name, f.heads_of_other_layers.name, tolerated=True)),
    adapt=_adapt,
    write=_write,
)
