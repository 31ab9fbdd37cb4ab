from ..model import fields as f
from ..model.blocks.compose import group
from ..model.blocks.heads import ANSWER_SPANS
from ..model.expressions import follows
from ..model.family import Head
from ..model.readers import Size
from ._encoders import masked_tokens, sinusoids
from .electra import electra

_MASKED = Head(masked_tokens(f.embedding_width), ties=True)

roformer = electra.derive(
    "roformer",
    "RoFormer",
    fields={
        f.embedding_width: Size("embedding_size", follows(f.width, "width")),
        f.positions: "rotary",
    },
    body=group(sinusoids(f.head_dim), electra.body),
    heads={
        **electra.heads,
        "ForMaskedLM": _MASKED,
        "ForCausalLM": _MASKED,
        "ForQuestionAnswering": ANSWER_SPANS,
    },
)
