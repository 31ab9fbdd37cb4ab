from ..model import fields as f
from ..model.blocks.attention import ATTENTION, PER_HEAD_NORMS, WIDTH_OVER_HEADS
from ..model.blocks.compose import group, when
from ..model.blocks.decoder import NORMS, PARALLEL_NORM
from ..model.expressions import Field
from ..model.readers import Flag
from ._decoders import decoder

_parallel = Field[int]("parallel")

stablelm = decoder.derive(
    "stablelm",
    "StableLM",
    fields={
        f.head_dim: WIDTH_OVER_HEADS,
        f.qkv_bias: Flag("use_qkv_bias"),
        f.norm: "layer",
        f.qk_norm: Flag("qk_layernorm"),
        _parallel: Flag("use_parallel_residual"),
        f.allows_uneven_heads: 0,
        f.rotates_whole_pairs: 1,
    },
    attention=group(ATTENTION, when(f.qk_norm, PER_HEAD_NORMS)),
    norms=when(_parallel, PARALLEL_NORM, otherwise=NORMS),
)
