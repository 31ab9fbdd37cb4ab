"""MPT as transformers builds it: expansion_ratio, no_bias and attn_config change no tensor."""

from ..model import fields as f
from ..model.blocks.feed_forward import FOUR_TIMES_WIDTH
from ..model.config import Config
from ..model.readers import Read, Size
from ._decoders import NO_BIASES, gpt, without_norm_biases


def _ignored_keys(config: Config) -> str | None:
    attention = config.section("attn_config")
    usual = (
        config.get("expansion_ratio") in (None, 4)
        and config.get("no_bias") in (None, True)
        and attention.get("attn_type") in (None, "multihead_attention")
        and attention.get("alibi") in (None, True)
        and not attention.get("qk_ln")
    )
    if usual:
        return None
    return (
        "This is MPT as transformers builds it, which ignores the config's expansion_ratio, "
        "no_bias and attn_config. A checkpoint from MosaicML's own code will differ."
    )


mpt = without_norm_biases(
    gpt.derive(
        "mpt",
        "MPT",
        fields={
            **NO_BIASES,
            f.context: Size("max_seq_len"),
            f.ffn: FOUR_TIMES_WIDTH,
            f.positions: "none",
            f.note: Read(_ignored_keys),
        },
    )
)
