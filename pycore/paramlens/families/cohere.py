"""Command R and Aya."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, PER_HEAD_NORMS
from ..model.blocks.compose import group, when
from ..model.blocks.decoder import PARALLEL_NORM
from ..model.readers import Flag
from ._decoders import decoder, without_norm_biases

cohere = without_norm_biases(
    decoder.derive(
        "cohere",
        "Cohere",
        fields={f.qk_norm: Flag("use_qk_norm")},
        attention=group(ATTENTION, when(f.qk_norm, PER_HEAD_NORMS)),
        norms=PARALLEL_NORM,
    )
)
