from ..model import fields as f
from ._decoders import decoder

nanochat = decoder.derive("nanochat", "nanochat", fields={f.gated: 0, f.norm: "none"})
