"""Falcon-H1, in which every layer has attention and a Mamba-2 mixer side by side."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import group
from ..model.blocks.mixers import mamba2_mixer
from ..model.config import Config
from ..model.expressions import Field
from ..model.family import Family
from ..model.readers import Flag, Read, Size
from ._decoders import decoder
from ._mamba import (
    HEAD_KEYS,
    HEADS_SIDE_BY_SIDE,
    MIXER_KEYS,
    WHOLE_HEADS,
    head_size,
    heads_that_fill,
    write_heads,
)

_output_bias, _normed = Field[int]("mixer_output_bias"), Field[int]("mixer_normed")


def _adapt(family: Family, config: Config) -> Family:
    """Only a null mamba_d_ssm makes the mixer follow the width."""
    if config.is_null("mamba_d_ssm"):
        return family.changed(fields=heads_that_fill("mamba_expand", *HEAD_KEYS), rules=WHOLE_HEADS)
    return family.changed(
        fields={
            f.ssm_heads: Size("mamba_n_heads"),
            f.ssm_head_dim: Read(lambda c: head_size(c, c.size("mamba_d_ssm"), *HEAD_KEYS)),
            **HEADS_SIDE_BY_SIDE,
        }
    )


falcon_h1 = decoder.derive(
    "falcon_h1",
    "Falcon-H1",
    fields={
        **MIXER_KEYS,
        f.mixer_groups: Size("mamba_n_groups"),
        _output_bias: Flag("projectors_bias"),
        _normed: Flag("mamba_rms_norm"),
    },
    attention=group(ATTENTION, mamba2_mixer(_output_bias, _normed)),
    adapt=_adapt,
    write=write_heads,
)
