"""OPT. The 350M model has a narrower token table, and its norms come after each step."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import as_input, group, layers, linear, unless, using, when
from ..model.blocks.decoder import FINAL_NORM, NORMS, NORMS_AFTER, position_table, token_table
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import DECODER_HEADS
from ..model.expressions import Field, follows
from ..model.readers import Flag, Read, Size
from ._decoders import biases_by, gpt

_RESERVED_POSITIONS = 2
_AFFINE = "layer_norm_elementwise_affine"
_norm_first, _no_final_norm = Field[int]("norm_first"), Field[int]("no_final_norm")
_PROJECTIONS = group(
    as_input(
        linear("embedding.project_in", "Embedding to width", "other", f.embedding_width, f.width)
    ),
    linear("embedding.project_out", "Width to embedding", "other", f.width, f.embedding_width),
)

opt = gpt.derive(
    "opt",
    "OPT",
    fields={
        **biases_by("enable_bias"),
        f.embedding_width: Size("word_embed_proj_dim", follows(f.width, "width")),
        f.ffn: Size("ffn_dim"),
        f.norm: Read(lambda config: "layer" if config.flag(_AFFINE) else "none"),
        _norm_first: Flag("do_layer_norm_before"),
        _no_final_norm: Flag("_remove_final_layer_norm"),
    },
    body=group(
        token_table(f.embedding_width),
        position_table(rows=f.context + _RESERVED_POSITIONS),
        unless(f.embedding_width.equals(f.width), _PROJECTIONS),
        layers(ATTENTION, FEED_FORWARD, when(_norm_first, NORMS, otherwise=NORMS_AFTER)),
        when(_norm_first, unless(_no_final_norm, FINAL_NORM)),
    ),
    heads={
        task: head._replace(block=using(head.block, {f.width: f.embedding_width}))
        for task, head in DECODER_HEADS.items()
    },
    write=lambda draft: draft.put(_AFFINE, draft.values[f.norm] != "none"),
)
