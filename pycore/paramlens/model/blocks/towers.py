"""Image and audio towers, and what joins them to a language model."""

from collections.abc import Callable
from math import prod

from .. import fields as f
from ..config import Config
from ..expressions import Amount, Elsewhere, Field, Values
from ..family import Family
from ..layers import Block, Section
from ..readers import Fields, Read, Size, Tower
from .attention import ATTENTION, FUSED_ATTENTION, ONE_PER_HEAD, WIDTH_OVER_HEADS
from .compose import (
    NOTHING,
    as_input,
    as_tower,
    group,
    layers,
    linear,
    named,
    norm,
    norm_after,
    tower,
    using,
    weights,
    when,
    within,
)
from .decoder import FINAL_NORM, NORMS
from .feed_forward import FEED_FORWARD
from .heads import LANGUAGE_MODEL, NO_HEAD, SEQUENCE_CLASSIFIER, TOKEN_CLASSIFIER

MULTIMODAL = Family(
    heads={
        "ForConditionalGeneration": LANGUAGE_MODEL,
        "Model": NO_HEAD,
        "ForSequenceClassification": SEQUENCE_CLASSIFIER,
        "ForTokenClassification": TOKEN_CLASSIFIER,
    }
)
"""What a type with towers derives from. Its own fields are read from the config's top level."""

ENCODER_STYLE: Fields = {
    f.kv_heads: ONE_PER_HEAD,
    f.head_dim: WIDTH_OVER_HEADS,
    f.qkv_bias: 1,
    f.output_bias: 1,
    f.ffn_bias: 1,
    f.gated: 0,
    f.norm: "layer",
}
"""With width, layers, heads and ffn, these are all the fields that ENCODER_LAYERS reads."""
ENCODER_LAYERS = layers(ATTENTION, FEED_FORWARD, NORMS)
UNSPLIT_ATTENTION = using(FUSED_ATTENTION, {f.heads: 1, f.kv_heads: 1, f.head_dim: f.width})
"""Width × width, in a tower whose heads size other tensors and need not divide its width."""
IMAGE_ENCODER: Fields = {
    **ENCODER_STYLE,
    f.width: Size("hidden_size"),
    f.layers: Size("num_hidden_layers"),
    f.heads: 1,  # Attention is width × width however it is split.
    f.ffn: Size("intermediate_size"),
    f.channels: Size("num_channels", default=3),
    f.image: Size("image_size"),
    f.patch: Size("patch_size"),
}
PATCHES = (f.image // f.patch) * (f.image // f.patch)
IMAGE_WIDTH = Elsewhere(f.width, f.vision)
TEXT_WIDTH = Elsewhere(f.width)
merged_patches = Field[int]("merged_patches")
"""How many neighbouring patches become one token."""
MERGED_WIDTH = IMAGE_WIDTH * Elsewhere(merged_patches, f.vision)
INPUT_NORM = as_input(norm("input_norm", "Input norm"))


def patch_matrix(bias: bool = False, channels: Amount = f.channels) -> Block:
    return as_input(
        linear("patches", "Patch", "tower", channels * f.patch * f.patch, f.width, bias)
    )


def positions(*rows: Amount) -> Block:
    return as_input(weights("positions", "Position table", "tower", *rows, f.width))


def kernels(
    name: str, label: str, *shape: Amount, bias: Amount = True, term: str = "kernels"
) -> Block:
    """A convolution. Its `shape` is the window, then the inputs, then the outputs."""
    offset = weights(f"{name}.bias", f"{label} bias", "tower", shape[-1], kind="bias", term=term)
    return weights(f"{name}.weight", f"{label} filters", "tower", *shape, term=term) + when(
        bias, offset
    )


def normed_layers(*blocks: Block) -> Block:
    return group(INPUT_NORM, *blocks, FINAL_NORM)


def conformer_layers(network: Block, attention: Block, convolution: Block) -> Block:
    """Attention and a convolution, between two feed-forward networks."""
    return layers(
        within("first", named("first", network, label="First network")),
        attention,
        within("convolution", named("convolution", convolution, label="Convolution")),
        within("second", named("second", network, label="Second network")),
        norm_after("rest", "output_norm", "After the layer"),
    )


def projector(*blocks: Block, of: Section = "vision", name: str = "projector") -> Block:
    """What joins a tower to the language model, sized by the latter's values."""
    return as_tower(of, named(name, *blocks, label="Projector"))


def merger(normed: Amount, outputs: Amount, norm_kind: str = "layer") -> Block:
    """The projector that joins `merged_patches` into one token."""
    return group(
        norm("norm", "Norm", normed, norm_kind, of="leading"),
        linear("input", "Input", "tower", MERGED_WIDTH, MERGED_WIDTH, bias=True),
        linear("output", "Output", "tower", MERGED_WIDTH, outputs, bias=True),
    )


def area_of(name: str) -> Read:
    """The patches in a window that is given as [height, width]."""

    def read(config: Config) -> int:
        sides = config.sizes(name, low=1)
        if sides is not None and len(sides) != 2:
            config.reject(name, "must hold a height and a width")
        return prod(sides or (2, 2))

    return Read(read)


def stage_sizes(config: Config, name: str) -> list[int]:
    """A size for each stage of a convolutional network."""
    sizes = config.sizes(name, low=1)
    if sizes is not None and not 0 < len(sizes) <= 12:
        config.reject(name, "must hold 1 to 12 sizes")
    return sizes or config.default(name)


def only_usual_type(section: str) -> Callable[[Family, Config], Family]:
    """An `adapt` that refuses a tower of another type, where transformers would build any."""

    def adapt(family: Family, config: Config) -> Family:
        usual = family.facts.sections[section]["type"]
        config.section(section).text("model_type", usual, (usual,))
        return family

    return adapt


def optional_towers(
    *towers: tuple[Field[Values], Fields, Block],
) -> Callable[[Family, Config], Family]:
    """An `adapt` that adds each of these whose section is neither missing nor null."""

    def adapt(family: Family, config: Config) -> Family:
        for scope, fields, body in towers:
            if config.get(name := f"{scope}_config") is not None:
                blocks = family.towers + tower(scope, scope.name.capitalize(), body)
                family = family.changed(fields={scope: Tower(name, fields)}, towers=blocks)
        return family

    return adapt


def text_only(family: Family) -> Family:
    """What transformers' causal-LM loader builds from a config that names no class."""
    text = family.text or family
    note = (
        "The towers are left out, because the config names no class that has them. "
        "To count them, name the …ForConditionalGeneration class in architectures."
    )
    return family._replace(
        title=f"{family.title} (text only)",
        fields={Field[str]("towers_note"): note},
        towers=NOTHING,
        heads={"ForCausalLM": text.heads["ForCausalLM"]},
        class_aliases={text.facts.classes["ForCausalLM"]: "ForCausalLM"},
    )


def text_only_unless_named(family: Family, config: Config) -> Family:
    """For a type whose language model transformers loads alone, unless another class is named."""
    alone = text_only(family)
    causal = next(iter(alone.tasks))
    return alone if (config.get("architectures") or causal) in (causal, [causal]) else family


def flat_or_nested(family: Family, config: Config) -> Family:
    """Configs without a text_config keep the language model's keys at the top level."""
    if family.text is None or config.get("text_config") is not None:
        return family
    text = config.section("text_config").facts
    facts = family.facts.with_defaults(text.defaults)
    config.facts = facts._replace(aliases={**facts.aliases, **text.aliases})
    return family._replace(text=family.text.suited_to(config), text_section="", facts=config.facts)
