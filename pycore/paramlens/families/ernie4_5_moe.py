from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import group, when
from ..model.blocks.expert_layers import mixture
from ..model.blocks.experts import SHARED_EXPERTS, routed_experts, router
from ..model.blocks.heads import decoder_classes
from ..model.blocks.layer_lists import depth_of
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Flag, Read, Size, with_defaults
from ..model.values import Follows
from . import llama
from ._output_bias import biased_by

_DEPTH = 28


def _expert_layers(config: Config) -> Follows:
    """The dense layers after the last with experts stay at the end, whatever the depth."""
    step = config.size("moe_layer_interval", 1)
    last = config.size("moe_layer_end_index", -1, low=-1)
    after = 0 if last == -1 else max(depth_of(config, _DEPTH) - 1 - last, 0)
    return Follows(lambda v: max((v["layers"] - after) // step - v["dense_layers"] // step, 0))


FIELDS = with_defaults(
    llama.FIELDS,
    vocab=103_424,
    context=131_072,
    width=2560,
    layers=_DEPTH,
    heads=20,
    kv_heads=4,
    ffn=12_288,
    tied=True,
) | {
    **dict.fromkeys(llama.NO_BIASES, Flag("use_bias", False)),
    "experts": Size(("num_experts", "moe_num_experts"), 64),
    "experts_per_token": Size(("num_experts_per_tok", "moe_k"), 6),
    "expert_ffn": Size("moe_intermediate_size", 1536),
    "shared_experts": Size("moe_num_shared_experts", 2),
    "dense_layers": Size("moe_layer_start_index", 1),
    "expert_layers": Read(_expert_layers),
}
# The bias that balances the experts' load is a parameter here, though a buffer in DeepSeek.
_EXPERTS = group(router(bias=True), routed_experts(), when("shared_experts", SHARED_EXPERTS))

FAMILY = Family(
    "ernie4_5_moe",
    "ERNIE 4.5 MoE",
    FIELDS,
    mixture(ATTENTION, _EXPERTS),
    decoder_classes("Ernie4_5_Moe", model=biased_by("use_bias")),
)
