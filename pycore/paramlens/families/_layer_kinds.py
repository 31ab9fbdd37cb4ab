"""The words of layer_types, and the writing of them into an export."""

from collections.abc import Callable, Mapping

from ..model.blocks.compose import group, named, only_in, using
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Expr, Field
from ..model.layers import Block
from ..model.patterns import LayerRule, Pattern, each_layer, layers_where, listed_kinds
from ..model.readers import Read

FULL, SLIDING, INDEXED = "full_attention", "sliding_attention", "indexed_attention"
FULL_OR_INDEXED = {
    **dict.fromkeys((FULL, "attention"), FULL),
    **dict.fromkeys((INDEXED, "deepseek_sparse_attention", "minimax_m3_sparse"), INDEXED),
}
HYBRID, HYBRID_SLIDING = "hybrid", "hybrid_sliding"
HYBRID_KINDS = {HYBRID: HYBRID, HYBRID_SLIDING: HYBRID_SLIDING}
"""Attention that keeps the state of a convolution too."""


def layers_of_kind(
    kind: str, words: Mapping[str, str], unlisted: Callable[[Config], LayerRule]
) -> Read:
    """Those that layer_types calls so, in one of these `words`, or else the `unlisted` ones."""

    def read(config: Config) -> Expr[int]:
        pattern = listed_kinds(config, "layer_types", words)
        return layers_where(pattern.rule(kind) if pattern else unlisted(config))

    return Read(read)


def sized_by_layer(
    block: Block, field: Field[int], sizes: list[int], name: str, label: str
) -> tuple[Pattern, Block]:
    """`block` with each layer's own size for `field`, which `name` and `label` are formats for.

    The pattern has each layer's size, or 0 where that is the first's, and so follows the setting.
    """
    others = [0 if size == sizes[0] else size for size in sizes]
    pattern, blocks = Pattern.of(others), []
    for size in dict.fromkeys(others):
        own = named(name.format(size), using(block, {field: size}), label=label.format(size))
        blocks.append(only_in(pattern.layers(size), own if size else block))
    return pattern, group(*blocks)


def layers_with_own_source(config: Config) -> Expr[int] | None:
    """Those that kv_source_layers gives their own keys and values; None if there is no list."""
    sources = each_layer(config, "kv_source_layers", config.sizes("kv_source_layers"))
    own = [source == layer for layer, source in enumerate(sources)]
    return Pattern.of(own).layers(True) if own else None


def write_sources(draft: Draft, own_layers: Expr[int], kind: Expr[int]) -> None:
    """Unless the config says which, a layer reuses the last keys and values of its own kind."""
    own, chosen = set(draft.indices(own_layers)), set(draft.indices(kind))
    given, sources = draft.text.get("kv_source_layers") or (), []
    last: dict[bool, int] = {}
    for layer in draft.each_layer():
        if layer in own:
            last[layer in chosen] = layer
        stated = given[layer] if layer < len(given) else None
        is_valid = stated in own and stated <= layer
        sources.append(stated if is_valid else last.get(layer in chosen, 0))
    draft.put("kv_source_layers", sources)
