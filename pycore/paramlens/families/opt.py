"""OPT. The 350M model has a narrower token table, and its norms come after each step."""

from ..model.blocks import heads
from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import group, layers, linear, using, when
from ..model.blocks.decoder import FINAL_NORM, NORMS, NORMS_AFTER
from ..model.blocks.embeddings import TOKENS, position_table
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Flag, Read, Size
from ..model.values import Follows
from . import _gpt

RESERVED_POSITIONS = 2


def _norm(config: Config) -> str:
    return "layer" if config.flag("layer_norm_elementwise_affine", True) else "none"


FIELDS = {
    **_gpt.FIELDS,
    "vocab": Size("vocab_size", 50_272),
    "context": Size("max_position_embeddings", 2048),
    "width": Size("hidden_size", 768),
    "embedding_width": Size("word_embed_proj_dim", Follows(lambda v: v["width"], "width")),
    "layers": Size("num_hidden_layers", 12),
    "heads": Size("num_attention_heads", 12),
    "ffn": Size("ffn_dim", 3072),
    **dict.fromkeys(("qkv_bias", "output_bias", "ffn_bias"), Flag("enable_bias", True)),
    "norm": Read(_norm),
    "norm_first": Flag("do_layer_norm_before", True),
    "no_final_norm": Flag("_remove_final_layer_norm", False),
}

_PROJECTIONS = group(
    linear("embedding.project_in", "Embedding to width", "other", "embedding_width", "width"),
    linear("embedding.project_out", "Width to embedding", "other", "width", "embedding_width"),
)
_BODY = group(
    using(TOKENS, width="embedding_width"),
    position_table(rows=lambda v: v["context"] + RESERVED_POSITIONS),
    when(lambda v: v["embedding_width"] != v["width"], _PROJECTIONS),
    layers(ATTENTION, FEED_FORWARD, when("norm_first", NORMS, otherwise=NORMS_AFTER)),
    when(lambda v: v["norm_first"] and not v["no_final_norm"], FINAL_NORM),
)
_CLASSES = {
    name: head._replace(block=using(head.block, width="embedding_width"))
    for name, head in heads.decoder_classes("OPT", "sequence", "answers").items()
}

FAMILY = Family("opt", "OPT", FIELDS, _BODY, _CLASSES)
