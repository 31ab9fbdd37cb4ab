from ..model import fields as f
from ..model.windows import Window
from ._decoders import biases_by, decoder

starcoder2 = decoder.derive(
    "starcoder2",
    "StarCoder2",
    fields={**biases_by("use_bias"), f.gated: 0, f.norm: "layer"},
    window=Window(),
)
