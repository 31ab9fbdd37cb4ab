"""Decoders in which some layers attend and the others have a mixer. Reads attention_layers."""

from collections.abc import Collection, Mapping

from ..config import Config, Names
from ..family import Family
from ..fields import omit
from ..pattern import Pattern
from .compose import Block, group, layers, norm
from .decoder import FFN_NORM, stack

MIXER, ATTENDS = "linear_attention", "full_attention"
KINDS = {MIXER: MIXER, ATTENDS: ATTENDS, "mamba": MIXER, "attention": ATTENDS}
"""Each word that a config may use for a kind of layer, older ones included."""
ATTENTION_SETTINGS = ("heads", "kv_heads", "head_dim", "qkv_bias", "output_bias")

MIXER_NORMS = group(norm("mixer_norm", "Before attention or mixer"), FFN_NORM)


def hybrid(attention: Block, mixer: Block, ffn: Block) -> Block:
    """`ffn` brings its own `layers(...)`, since it may differ from layer to layer too."""
    return stack(
        layers(mixer, count=lambda v: v["layers"] - v["attention_layers"]),
        layers(attention, count="attention_layers"),
        ffn,
        layers(MIXER_NORMS),
    )


def listed_kinds(
    config: Config, names: Names, depth: int, kinds: Mapping[str, str] = KINDS
) -> Pattern | None:
    """The pattern in a list with a word for each layer; None if there is no list."""
    words = config.texts(names, kinds)
    if words is None:
        return None
    if len(words) < depth:
        config.reject(config.find(names) or "", f"must name all {depth} layers")
    return Pattern.of([kinds[word] for word in words] or [MIXER])


def has(pattern: Pattern, kind: str) -> bool:
    return kind in pattern.start or kind in pattern.cycle


def without(family: Family, keys: Collection[str]) -> Family:
    """For a config that has no layer of some kind, whose settings would do nothing."""
    return family._replace(fields=omit(family.fields, *keys))
