from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import layers, when
from ..model.blocks.decoder import NORMS, stack
from ..model.blocks.experts import EXPERTS, shared_expert
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import LANGUAGE_MODEL, NO_HEAD
from ..model.blocks.layer_lists import Among, listed_among
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Read, Size, with_defaults
from ..model.values import Follows
from . import llama

_TEXT = with_defaults(
    llama.FIELDS,
    vocab=202_048,
    context=131_072,
    width=5120,
    layers=48,
    heads=40,
    kv_heads=8,
    head_dim=128,
)


def _with_experts(config: Config) -> Among:
    indices = config.sizes("moe_layers")
    if indices is not None:
        return listed_among(indices, _TEXT["layers"].read(config, "layers"))
    step = config.size("interleave_moe_layer_step", 1)
    return lambda layers: layers // step


FIELDS = _TEXT | {
    "ffn": Size("intermediate_size_mlp", 16_384),
    "ffn_bias": 0,
    "experts": Size("num_local_experts", 16),
    "experts_per_token": Size("num_experts_per_tok", 1),
    "expert_ffn": Size("intermediate_size", 8192),
    "shared_ffn": Follows(lambda v: v["expert_ffn"], "expert width"),
    "with_experts": Read(_with_experts),
    "expert_layers": Follows(lambda v: v["with_experts"](v["layers"])),
}

FAMILY = Family(
    "llama4_text",
    "Llama 4",
    FIELDS,
    stack(
        layers(ATTENTION, NORMS),
        layers(FEED_FORWARD, count=lambda v: v["layers"] - v["expert_layers"]),
        layers(EXPERTS, when("shared_ffn", shared_expert(bias="ffn_bias")), count="expert_layers"),
    ),
    {"Llama4ForCausalLM": LANGUAGE_MODEL, "Llama4TextModel": NO_HEAD},
)
