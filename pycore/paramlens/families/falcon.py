from ..model.blocks.attention import FUSED_ATTENTION, ONE_PER_HEAD
from ..model.blocks.compose import when
from ..model.blocks.decoder import NORMS, decoder
from ..model.blocks.feed_forward import FOUR_TIMES_WIDTH
from ..model.blocks.norm_variants import PARALLEL_NORM
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Flag, Read, Size
from ..model.values import Follows
from . import _gpt, _n_embed


def _is_new(config: Config) -> bool:
    """Falcon-40B's layout rather than Falcon-7B's."""
    return config.flag("new_decoder_architecture", False)


def _kv_heads(config: Config) -> int | Follows:
    if _is_new(config):
        return Size("num_kv_heads", ONE_PER_HEAD).read(config, "kv_heads")
    return 1 if config.flag("multi_query", True) else ONE_PER_HEAD


def _has_two_norms(config: Config) -> bool:
    if not config.flag("parallel_attn", True):
        return True
    if config.get("num_ln_in_parallel_attn") is None:
        return _is_new(config)
    return config.size("num_ln_in_parallel_attn", 1, low=0) == 2


FIELDS = {
    **_gpt.FIELDS,
    "vocab": Size("vocab_size", 65_024),
    "context": Size("max_position_embeddings", 2048),
    "width": _n_embed.width(4544),
    "layers": Size("num_hidden_layers", 32),
    "heads": Size("num_attention_heads", 71),
    "kv_heads": Read(_kv_heads),
    "ffn": Size("ffn_hidden_size", FOUR_TIMES_WIDTH),
    **dict.fromkeys(("qkv_bias", "output_bias", "ffn_bias"), Flag("bias", False)),
    "positions": Read(lambda config: "none" if config.flag("alibi", False) else "rotary"),
    "two_norms": Read(_has_two_norms),
}

FAMILY = Family(
    "falcon",
    "Falcon",
    FIELDS,
    decoder(FUSED_ATTENTION, norms=when("two_norms", NORMS, otherwise=PARALLEL_NORM)),
    _gpt.classes("Falcon"),
)
