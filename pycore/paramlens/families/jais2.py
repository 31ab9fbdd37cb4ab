from ..model import fields as f
from ._decoders import decoder

jais2 = decoder.derive(
    "jais2", "Jais 2", fields={f.gated: 0, f.norm: "layer", f.heads_divide_width: 1}
)
