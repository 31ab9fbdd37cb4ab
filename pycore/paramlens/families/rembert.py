"""RemBERT, whose input table is narrow and whose output table, never tied, is wide."""

from ..model import fields as f
from ..model.blocks.compose import group, using
from ..model.expressions import Field
from ..model.family import Head
from ..model.readers import Size
from ._encoders import embeddings, masked_tokens, widening
from .bert import LAYERS, bert

_output_width = Field[int]("output_width")
_MASKED = Head(
    using(masked_tokens(_output_width, spare_bias=False), {f.tied: 0}),
    {_output_width: Size("output_embedding_size")},
)

rembert = bert.derive(
    "rembert",
    "RemBERT",
    fields={f.embedding_width: Size("input_embedding_size")},
    body=group(embeddings(f.embedding_width), widening(), LAYERS),
    heads={**bert.heads, "ForMaskedLM": _MASKED, "ForCausalLM": _MASKED},
)
