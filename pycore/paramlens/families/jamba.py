from ..model import fields as f
from ..model.blocks.compose import group
from ..model.blocks.decoder import HYBRID_NORMS
from ..model.blocks.feed_forward import AS_WIDE_AS_FFN, EXPERTS
from ..model.blocks.mixers import mamba_mixer, mixer_norm
from ..model.config import Config, refuse
from ..model.expressions import Amount, Expr, choose
from ..model.patterns import every, layers_where
from ..model.readers import Read, Size
from ._decoders import decoder
from ._mamba import HYBRID_MAMBA

_EXPERTS = Size("num_experts")


def _one_in_each_period(prefix: str, config: Config) -> Expr[int]:
    period = config.size(f"{prefix}_layer_period")
    offset = config.size(f"{prefix}_layer_offset", low=0)
    if offset >= period:
        refuse(f"The config's {prefix}_layer_offset must be less than {prefix}_layer_period.")
    return layers_where(every(period, offset))


def _experts_per_token(config: Config) -> Amount:
    """A single expert is a dense FFN, whatever the config says is chosen."""
    if _EXPERTS.read(config, f.experts) == 1:
        return 1
    return Size("num_experts_per_tok").read(config, f.experts_per_token)


_HAS_EXPERTS = Expr(lambda experts: experts > 1, f.experts)
_SELECTION_NORMS = group(
    mixer_norm(f.step_rank, "step_norm", "On step sizes"),
    mixer_norm(f.state, "write_norm", "On state inputs"),
    mixer_norm(f.state, "read_norm", "On state outputs"),
)

jamba = decoder.derive(
    "jamba",
    "Jamba",
    fields={
        **HYBRID_MAMBA,
        f.experts: _EXPERTS,
        f.experts_per_token: Read(_experts_per_token, "num_experts_per_tok"),
        f.expert_ffn: AS_WIDE_AS_FFN,
        f.attention_layers: Read(lambda config: _one_in_each_period("attn", config)),
        f.expert_layers: Read(lambda c: choose(_HAS_EXPERTS, _one_in_each_period("expert", c), 0)),
    },
    mixer=mamba_mixer(_SELECTION_NORMS),
    experts=EXPERTS,
    norms=HYBRID_NORMS,
)
