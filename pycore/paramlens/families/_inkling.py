"""What the Inkling types share: short convolutions, and learned scores for distances."""

from ..model import fields as f
from ..model.blocks.attention import KEY_SIZE, attends, projection
from ..model.blocks.compose import (
    as_input,
    group,
    named,
    norm,
    only_in,
    runs,
    state,
    using,
    weights,
)
from ..model.blocks.heads import NO_HEAD, output_table
from ..model.expressions import Amount, Field
from ..model.family import Head
from ..model.layers import AFTER, SECOND, THIRD, Block, Role
from ..model.readers import Size
from ..model.windows import all_but_every
from ._decoders import mixture
from ._layer_kinds import HYBRID_KINDS, HYBRID_SLIDING, layers_of_kind

sliding_layers = Field[int]("sliding_layers")
distance_dim, distances = Field[int]("distance_dim"), Field[int]("distances")
_SLIDING_KEYS = {
    f.heads: "swa_num_attention_heads",
    f.kv_heads: "swa_num_key_value_heads",
    f.head_dim: "swa_head_dim",
}
_SLIDING = {field: Field[int](f"sliding_{field}") for field in _SLIDING_KEYS}


def short_convolution(name: str, label: str, role: Role, channels: Amount, step: int) -> Block:
    path, shape = f"{name}_conv.weight", (channels, f.conv)
    filters = weights(
        path, f"{label} convolution", role, *shape, kind="matrix", term="mixer.conv", step=step
    )
    return group(filters, state("convolution", channels * f.conv))


def by_window(full: Block, sliding: Block) -> Block:
    """Sliding layers have heads of their own, and a score for each distance in their window."""
    windowed = group(sliding, attends("sliding", window=f.window))
    sized = using(windowed, {**_SLIDING, distances: f.window})
    return group(
        only_in(~sliding_layers, full, attends("full")),
        only_in(sliding_layers, named("sliding", sized, label="Sliding window")),
    )


CONVOLVED_KEYS_AND_VALUES = group(
    short_convolution("attention.key", "Key", "attention", KEY_SIZE, SECOND),
    short_convolution("attention.value", "Value", "attention", KEY_SIZE, THIRD),
)
DISTANCE_SCORES = group(
    projection("distance_query", "Distance query", f.width, f.heads * distance_dim),
    runs(
        weights(
            "attention.distance_table",
            "Distance table",
            "attention",
            distance_dim,
            distances,
            kind="matrix",
        ),
        f.heads,
        remark="Every head uses its layer’s table of distances.",
    ),
)
OUTPUT_CONVOLUTIONS = group(
    short_convolution("attention.output", "Output", "attention", f.width, AFTER),
    short_convolution("ffn.output", "Feed-forward output", "ffn", f.width, AFTER),
)
EMBEDDING_NORM = as_input(norm("embedding.norm", "On the embeddings"))

inkling_decoder = mixture.changed(
    fields={
        **{own: Size(_SLIDING_KEYS[field]) for field, own in _SLIDING.items()},
        sliding_layers: layers_of_kind(HYBRID_SLIDING, HYBRID_KINDS, all_but_every(6)),
        f.window: Size("sliding_window_size"),
        distance_dim: Size("d_rel"),
        distances: Size("rel_extent"),
        f.conv: Size("conv_kernel_size"),
        f.expert_ffn: Size("moe_intermediate_size"),
        f.positions: "none",
        f.tied: 0,
    },
    heads={"ForCausalLM": Head(output_table()), "Model": NO_HEAD},
)
