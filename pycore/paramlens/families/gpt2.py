"""GPT-2, and GPT-3, which has the same tensors."""

from ..model.expressions import Field
from ..model.family import Published
from ..model.readers import Unsupported
from ._decoders import gpt

gpt2 = gpt.derive(
    "gpt2",
    "GPT-2",
    fields={Field[int]("cross_attention"): Unsupported("add_cross_attention")},
    published=Published(stores_masks=True, is_taught=True),
)
