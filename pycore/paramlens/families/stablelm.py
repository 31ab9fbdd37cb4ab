from ..model.blocks.attention import ATTENTION, WIDTH_OVER_HEADS
from ..model.blocks.compose import group, when
from ..model.blocks.decoder import NORMS, decoder
from ..model.blocks.heads import decoder_classes
from ..model.blocks.norm_variants import PARALLEL_NORM, PER_HEAD_NORMS
from ..model.family import Family
from ..model.fields import Flag, with_defaults
from . import llama

FIELDS = {
    **with_defaults(llama.FIELDS, vocab=50_304, context=4096, width=2560, kv_heads=32, ffn=6912),
    **llama.NO_BIASES,
    **llama.WHOLE_HEADS,
    "head_dim": WIDTH_OVER_HEADS,
    "qkv_bias": Flag("use_qkv_bias", False),
    "norm": "layer",
    "qk_norm": Flag("qk_layernorm", False),
    "parallel": Flag("use_parallel_residual", False),
}

FAMILY = Family(
    "stablelm",
    "StableLM",
    FIELDS,
    decoder(
        group(ATTENTION, when("qk_norm", PER_HEAD_NORMS)),
        norms=when("parallel", PARALLEL_NORM, otherwise=NORMS),
    ),
    decoder_classes("StableLm", "sequence", "token"),
)
