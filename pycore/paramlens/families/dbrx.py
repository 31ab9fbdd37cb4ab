from ..model.blocks.attention import FUSED_ATTENTION, WIDTH_OVER_HEADS
from ..model.blocks.compose import using
from ..model.blocks.decoder import decoder
from ..model.blocks.experts import EXPERTS
from ..model.blocks.heads import decoder_classes
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Flag, Read, Size, Under, under
from ..model.values import Follows


def _expert_input(config: Config) -> int | Follows:
    """transformers sizes the experts by d_model, even where hidden_size overrides it."""
    stated = config.size("d_model", 2048)
    if config.find("hidden_size") and config.size("hidden_size", stated) != stated:
        return stated
    return Follows(lambda v: v["width"])


_FFN_FIELDS = {
    "experts": Size("moe_num_experts", 4),
    "experts_per_token": Size("moe_top_k", 1),
    "expert_ffn": Size("ffn_hidden_size", 3584),
}
FIELDS = {
    "vocab": Size("vocab_size", 32_000),
    "context": Size(("max_position_embeddings", "max_seq_len"), 2048),
    "width": Size(("hidden_size", "d_model"), 2048),
    "layers": Size(("num_hidden_layers", "n_layers"), 24),
    "heads": Size(("num_attention_heads", "n_heads"), 16),
    "kv_heads": Under("attn_config", Size("kv_n_heads", 1)),
    "head_dim": WIDTH_OVER_HEADS,
    **under("ffn_config", _FFN_FIELDS),
    "expert_input": Read(_expert_input),
    "tied": Flag("tie_word_embeddings", False),
    "qkv_bias": 0,
    "output_bias": 0,
    "gated": 1,
    "positions": "rotary",
}
# Its LayerNorms have no bias, so they count as RMSNorms do; no `norm` setting would name them.
_BODY = using(decoder(FUSED_ATTENTION, using(EXPERTS, width="expert_input")), norm=lambda v: "rms")

FAMILY = Family("dbrx", "DBRX", FIELDS, _BODY, decoder_classes("Dbrx"))
