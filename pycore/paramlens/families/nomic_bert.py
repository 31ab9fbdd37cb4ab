"""Nomic BERT. transformers builds the design of nomic-embed-text v1, whatever else is asked."""

from ..model import fields as f
from ..model.blocks.heads import NO_HEAD
from ..model.config import Config
from ..model.readers import Read, unsupported
from ._decoders import NO_BIASES
from ._encoders import ENCODER_HEADS, ROTARY, encoder

_OTHER_DESIGNS = (
    *("moe_every_n_layers", "img_size", "use_rms_norm", "parallel_block"),
    *("qkv_proj_bias", "mlp_fc1_bias", "mlp_fc2_bias"),
)
"""Switches of Nomic's own code."""


def _gated(config: Config) -> int:
    config.text("activation_function", "swiglu", ("swiglu", "geglu", "glu"))
    return 1


nomic_bert = encoder.derive(
    "nomic_bert",
    "Nomic BERT",
    fields={
        **unsupported(*_OTHER_DESIGNS),
        **ROTARY,
        **NO_BIASES,
        f.gated: Read(_gated),
    },
    heads={**ENCODER_HEADS, "Model": NO_HEAD},
)
