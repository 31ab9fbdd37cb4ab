"""TrOCR's decoder, which attends to an image encoder that has a config of its own."""

from ..model import fields as f
from ..model.blocks.attention import CROSS_NORM_AFTER, cross_from, without_encoder
from ..model.blocks.compose import group, layers, when
from ..model.blocks.decoder import token_table
from ..model.expressions import Field
from ..model.readers import Flag, Read, Size
from ._decoders import gpt
from ._encoders import LAYER, embedding_norm
from ._two_stacks import OFFSET_POSITIONS

_encoder_width, _input_norm = Field[int]("encoder_width"), Field[int]("input_norm")
_LEARNED = "use_learned_position_embeddings"

trocr = gpt.derive(
    "trocr",
    "TrOCR",
    fields={
        f.ffn: Size("decoder_ffn_dim"),
        f.positions: Read(lambda config: "learned" if config.flag(_LEARNED) else "none"),
        _encoder_width: Size("cross_attention_hidden_size", f.width),
        _input_norm: Flag("layernorm_embedding"),
        f.needs_padding_token: 1,
    },
    body=group(
        token_table(),
        OFFSET_POSITIONS,
        when(_input_norm, embedding_norm()),
        layers(LAYER, without_encoder(cross_from(_encoder_width)), CROSS_NORM_AFTER),
    ),
    write=lambda draft: draft.put(_LEARNED, draft.values[f.positions] == "learned"),
)
