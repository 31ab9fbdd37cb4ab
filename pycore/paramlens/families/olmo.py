"""The first OLMo, whose norms have no parameters."""

from ..model import fields as f
from ._decoders import decoder

olmo = decoder.derive("olmo", "OLMo", fields={f.norm: "none"})
