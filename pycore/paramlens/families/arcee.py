from ..model import fields as f
from ._decoders import decoder

arcee = decoder.derive("arcee", "Arcee", fields={f.gated: 0, f.heads_divide_width: 1})
