from ..model.blocks.heads import decoder_classes
from ..model.blocks.hybrid import without
from ..model.blocks.mixers import mamba
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Flag, Size
from ._mamba import EXPANDED, pure, size_of, step_rank

_WIDTH, EXPAND = Size("hidden_size", 768), Size("expand", 2)
FIELDS = {
    "vocab": Size("vocab_size", 50_280),
    "width": _WIDTH,
    "layers": Size("num_hidden_layers", 32),
    "state": Size("state_size", 16),
    "expand": EXPAND,
    "conv": Size("conv_kernel", 4),
    "tied": Flag("tie_word_embeddings", True),
    "mixer_bias": Flag("use_bias", False),
    "conv_bias": Flag("use_conv_bias", True),
    "norm": "rms",
}


def _adapt(config: Config) -> Family:
    """Where intermediate_size and expand disagree, the former wins."""
    expanded = size_of(config, EXPAND) * size_of(config, _WIDTH)
    if config.find("intermediate_size") is None:
        return FAMILY
    inner = config.size("intermediate_size", 0)
    if inner == expanded:
        return FAMILY
    return without(FAMILY._replace(fields={**FAMILY.fields, "mixer_width": inner}), ["expand"])


FAMILY: Family = Family(
    "mamba",
    "Mamba",
    FIELDS | {"mixer_width": EXPANDED, "step_rank": step_rank("time_step_rank", _WIDTH)},
    pure(mamba()),
    decoder_classes("Mamba"),
    adapt=_adapt,
)
