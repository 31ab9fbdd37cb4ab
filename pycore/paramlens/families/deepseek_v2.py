from ..model import fields as f
from ..model.config import Config, cannot_run
from ..model.patterns import depth_of
from ..model.readers import Read
from ..model.settings import MILLION
from ._deepseek import EXPERT_FIELDS, ROUTED_AND_SHARED, latent_decoder


def _experts_per_token(config: Config) -> int:
    """This key alone has no default."""
    if config.get("num_experts_per_tok") is not None:
        return config.size("num_experts_per_tok", low=0, high=MILLION)
    if config.size("first_k_dense_replace", low=0) < depth_of(config):
        cannot_run("It needs num_experts_per_tok.")
    return 1


deepseek_v2 = latent_decoder.derive(
    "deepseek_v2",
    "DeepSeek-V2",
    fields={
        **EXPERT_FIELDS,
        f.experts_per_token: Read(_experts_per_token, "num_experts_per_tok"),
        f.heads_divide_width: 1,
    },
    experts=ROUTED_AND_SHARED,
)
