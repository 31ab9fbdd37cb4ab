"""RoCBert, which also looks up how a Chinese character sounds and how it is drawn."""

from ..model import fields as f
from ..model.blocks.compose import as_input, group, linear, weights, when
from ..model.expressions import Field, choose
from ..model.family import Head
from ..model.readers import Flag, Size
from ._encoders import MASKED, embedding_norm, pooled, tables
from .bert import LAYERS, bert

_sounds, _sound_width = Field[int]("sounds"), Field[int]("sound_width")
_shapes, _shape_width = Field[int]("shapes"), Field[int]("shape_width")
_uses_sounds, _uses_shapes = Field[int]("uses_sounds"), Field[int]("uses_shapes")
_joins = Field[int]("joins_inputs")
_JOINED = f.width + choose(_uses_sounds, _sound_width, 0) + choose(_uses_shapes, _shape_width, 0)
_CHARACTERS = as_input(
    weights("embedding.sounds", "Pronunciation table", "token_embedding", _sounds, _sound_width),
    weights("embedding.shapes", "Shape table", "token_embedding", _shapes, _shape_width),
    when(
        _joins,
        linear("embedding.project_in", "Embeddings to width", "other", _JOINED, f.width, True),
    ),
)

roc_bert = bert.derive(
    "roc_bert",
    "RoCBert",
    fields={
        _sounds: Size("pronunciation_vocab_size"),
        _sound_width: Size("pronunciation_embed_dim"),
        _shapes: Size("shape_vocab_size"),
        _shape_width: Size("shape_embed_dim"),
        _uses_sounds: Flag("enable_pronunciation"),
        _uses_shapes: Flag("enable_shape"),
        _joins: Flag("concat_input"),
    },
    body=group(tables(), _CHARACTERS, embedding_norm(), LAYERS),
    heads={**bert.heads, "ForPreTraining": Head(group(pooled(), MASKED.block), ties=True)},
)
