from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import group, norm
from ..model.blocks.expert_layers import dense_or_experts
from ..model.blocks.experts import EXPERTS
from ..model.blocks.heads import decoder_classes
from ..model.blocks.hybrid import hybrid
from ..model.blocks.mixers import mamba
from ..model.config import Config, refuse
from ..model.family import Family
from ..model.fields import Read, Size, with_defaults
from ..model.values import Follows
from . import mistral
from ._mamba import EXPAND, EXPANDED, MIXER_KEYS, step_rank

_EXPERTS = Size(("num_local_experts", "num_experts"), 16)


def _one_in_each_period(prefix: str, period: int, offset: int) -> Read:
    def read(config: Config) -> Follows:
        every = config.size(f"{prefix}_layer_period", period)
        first = config.size(f"{prefix}_layer_offset", offset, low=0)
        if first >= every:
            refuse(f"The config's {prefix}_layer_offset must be less than {prefix}_layer_period.")
        return Follows(lambda v: (v["layers"] - first + every - 1) // every)

    return Read(read)


def _experts_per_token(config: Config) -> int | Follows:
    """A single expert is a dense FFN, whatever the config says is chosen."""
    if _EXPERTS.read(config, "experts") == 1:
        return 1
    return Size("num_experts_per_tok", 2).read(config, "experts_per_token")


_BASE = with_defaults(
    {**mistral.FAMILY.fields, **MIXER_KEYS}, vocab=65_536, context=262_144, state=16
)
FIELDS = _BASE | {
    "positions": "none",
    "expand": EXPAND,
    "mixer_width": EXPANDED,
    "step_rank": step_rank("mamba_dt_rank", _BASE["width"]),
    "experts": _EXPERTS,
    "experts_per_token": Read(_experts_per_token),
    "expert_ffn": Follows(lambda v: v["ffn"], "FFN width"),
    "attention_layers": _one_in_each_period("attn", 8, 4),
    "layers_for_experts": _one_in_each_period("expert", 2, 1),
    "expert_layers": Follows(lambda v: v["layers_for_experts"] if v["experts"] > 1 else 0),
}
_SELECTION_NORMS = group(
    norm("mixer.step_norm", "On step sizes", "step_rank"),
    norm("mixer.write_norm", "On state inputs", "state"),
    norm("mixer.read_norm", "On state outputs", "state"),
)

FAMILY = Family(
    "jamba",
    "Jamba",
    FIELDS,
    hybrid(ATTENTION, mamba(_SELECTION_NORMS), dense_or_experts(EXPERTS)),
    decoder_classes("Jamba", "sequence"),
)
