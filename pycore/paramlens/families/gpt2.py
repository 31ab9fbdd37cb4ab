"""GPT-2, and GPT-3, which has the same tensors."""

from ..model.family import Published
from ..model.readers import unsupported
from ._decoders import gpt

gpt2 = gpt.derive(
    "gpt2",
    "GPT-2",
    fields=unsupported("add_cross_attention"),
    published=Published(stores_masks=True, is_taught=True),
)
