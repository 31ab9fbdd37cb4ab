"""Command R and Aya."""

from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import group, when
from ..model.blocks.decoder import decoder
from ..model.blocks.heads import decoder_classes
from ..model.blocks.norm_variants import PARALLEL_NORM, PER_HEAD_NORMS, without_norm_biases
from ..model.family import Family
from ..model.fields import Flag
from . import cohere2

FAMILY = Family(
    "cohere",
    "Cohere",
    cohere2.FIELDS | {"qk_norm": Flag("use_qk_norm", False)},
    without_norm_biases(
        decoder(group(ATTENTION, when("qk_norm", PER_HEAD_NORMS)), norms=PARALLEL_NORM)
    ),
    decoder_classes("Cohere"),
)
