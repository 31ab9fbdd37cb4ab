"""MPT as transformers builds it: expansion_ratio, no_bias and attn_config change no tensor."""

from ..model.blocks.attention import FUSED_ATTENTION
from ..model.blocks.decoder import decoder
from ..model.blocks.feed_forward import FOUR_TIMES_WIDTH
from ..model.blocks.norm_variants import without_norm_biases
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Read, Size, omit
from . import _gpt, llama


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


FIELDS = omit(_gpt.FIELDS, "norm") | {
    "vocab": Size("vocab_size", 50_368),
    "context": Size("max_seq_len", 2048),
    "width": Size(("hidden_size", "d_model"), 2048),
    "layers": Size(("num_hidden_layers", "n_layers"), 24),
    "heads": Size(("num_attention_heads", "n_heads"), 16),
    "ffn": FOUR_TIMES_WIDTH,
    "positions": "none",
    "note": Read(_ignored_keys),
    **llama.NO_BIASES,
}

FAMILY = Family(
    "mpt", "MPT", FIELDS, without_norm_biases(decoder(FUSED_ATTENTION)), _gpt.classes("Mpt")
)
