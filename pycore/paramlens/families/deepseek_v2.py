from ..model.blocks.expert_layers import mixture
from ..model.blocks.heads import decoder_classes
from ..model.blocks.latent_attention import LATENT_ATTENTION
from ..model.blocks.layer_lists import depth_of
from ..model.config import Config, refuse
from ..model.family import Family
from ..model.fields import Read, Size, with_defaults
from ..model.settings import MILLION
from ._deepseek import EXPERT_FIELDS, LATENT_FIELDS, ROUTED_AND_SHARED


def _experts_per_token(config: Config) -> int:
    """This key alone has no default."""
    if config.get("num_experts_per_tok") is not None:
        return config.size("num_experts_per_tok", 0, low=0, high=MILLION)
    if config.size("first_k_dense_replace", 0, low=0) < depth_of(config, 32):
        refuse("This config describes no model that could run. It needs num_experts_per_tok.")
    return 1


FIELDS = with_defaults(
    LATENT_FIELDS | EXPERT_FIELDS, vocab=102_400, expert_ffn=1407, shared_experts=2, dense_layers=0
) | {
    "experts": Size(("num_experts", "n_routed_experts"), 64),
    "experts_per_token": Read(_experts_per_token),
}

FAMILY = Family(
    "deepseek_v2",
    "DeepSeek-V2",
    FIELDS,
    mixture(LATENT_ATTENTION, ROUTED_AND_SHARED),
    decoder_classes("DeepseekV2", "sequence"),
)
