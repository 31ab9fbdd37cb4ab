"""Falcon-H1, in which every layer has attention and a Mamba-2 mixer side by side."""

from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import group
from ..model.blocks.decoder import decoder
from ..model.blocks.heads import decoder_classes
from ..model.blocks.mixers import mamba2
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Flag, Read, Size, with_defaults
from . import _mamba, llama
from ._mamba import HEAD_DIM, HEADS

_BASE = with_defaults(llama.FIELDS, vocab=128_000, context=8192, kv_heads=8, ffn=14_336) | {
    **_mamba.MIXER_KEYS,
    "groups": _mamba.GROUPS,
    "mixer_output_bias": Flag("projectors_bias", False),
    "mixer_normed": Flag("mamba_rms_norm", False),
}
FIELDS = _BASE | {
    "ssm_heads": HEADS,
    "ssm_head_dim": Read(
        lambda c: _mamba.head_size(c, c.size("mamba_d_ssm", 1024), HEADS, HEAD_DIM)
    ),
    **_mamba.HEADS_SIDE_BY_SIDE,
}


def _adapt(config: Config) -> Family:
    """Only a null mamba_d_ssm makes the mixer follow the width."""
    if config.find("mamba_d_ssm") is None or config.get("mamba_d_ssm") is not None:
        return FAMILY
    filled = _mamba.heads_that_fill(Size("hidden_size", 4096), _mamba.EXPAND, HEADS, HEAD_DIM)
    return FAMILY._replace(fields={**_BASE, **filled}, rules=_mamba.WHOLE_HEADS)


FAMILY: Family = Family(
    "falcon_h1",
    "Falcon-H1",
    FIELDS,
    decoder(group(ATTENTION, mamba2("mixer_output_bias", "mixer_normed"))),
    decoder_classes("FalconH1"),
    adapt=_adapt,
)
