from ..model import fields as f
from ._decoders import decoder

llama = decoder.derive("llama", "Llama", fields={f.allows_uneven_heads: 0, f.heads_divide_width: 1})
