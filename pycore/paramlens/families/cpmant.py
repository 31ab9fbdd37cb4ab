"""CPM-Ant. Its token table also holds its prompts, so the head is never tied to it."""

from ..model import fields as f
from ..model.blocks.attention import ONE_PER_HEAD
from ..model.blocks.compose import as_input, group, weights
from ..model.blocks.decoder import FINAL_NORM, token_table
from ..model.blocks.heads import NO_HEAD, output_table
from ..model.blocks.towers import ENCODER_LAYERS
from ..model.expressions import Field
from ..model.family import Family, Head
from ..model.readers import Size
from ._decoders import NO_BIASES

_prompts, _prompt_length = Field[int]("prompts"), Field[int]("prompt_length")
_segments, _buckets = Field[int]("segments"), Field[int]("buckets")
_DISTANCES = weights(
    "positions",
    "Relative positions",
    "position_embedding",
    _segments * _segments + _buckets,
    f.heads,
    term="distances",
)

cpmant = Family().derive(
    "cpmant",
    "CPM-Ant",
    fields={
        **NO_BIASES,
        f.vocab: Size("vocab_size"),
        f.width: Size("hidden_size"),
        f.layers: Size("num_hidden_layers"),
        f.heads: Size("num_attention_heads"),
        f.kv_heads: ONE_PER_HEAD,
        f.head_dim: Size("dim_head"),
        f.ffn: Size("dim_ff"),
        f.gated: 1,
        f.norm: "rms",
        _prompts: Size("prompt_types"),
        _prompt_length: Size("prompt_length"),
        _segments: Size("segment_types"),
        _buckets: Size("position_bias_num_buckets"),
        f.has_bare_table: 1,
        f.costs_withheld: "We do not model the prompt that CPM-Ant puts before every text.",
    },
    body=group(
        token_table(rows=f.vocab + _prompts * _prompt_length),
        as_input(
            weights("embedding.types", "Segment table", "token_embedding", _segments, f.width),
            _DISTANCES,
        ),
        ENCODER_LAYERS,
        FINAL_NORM,
    ),
    heads={"ForCausalLM": Head(output_table(tied=0)), "Model": NO_HEAD},
)
