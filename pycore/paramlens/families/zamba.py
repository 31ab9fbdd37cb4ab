from ..model import fields as f
from ..model.blocks.mixers import mamba_mixer
from ..model.config import Config
from ..model.draft import Constraint, Constraints, Draft, round_up
from ..model.expressions import Expr, Field
from ..model.patterns import every, layers_where
from ..model.readers import Read, Size
from ._decoders import decoder
from ._mamba import EXPANDED, HYBRID_MAMBA
from ._zamba import FIELDS, HYBRID, USES, body, kinds, needs_tying, write_layers

_mixer_heads = Field[int]("mixer_parts")


def _attention_layers(config: Config) -> Expr[int]:
    """The third layer, and then one in each period."""
    if pattern := kinds(config):
        return pattern.layers(HYBRID)
    period = config.size("attn_layer_period")
    later = every(period, config.size("attn_layer_offset", low=0, high=period - 1) + 3)
    config.size("num_hidden_layers", low=3)
    return layers_where(lambda depth: later(depth) | (depth > 2) << 2)


def _constraints(draft: Draft) -> Constraints:
    yield from needs_tying(draft)
    v = draft.values
    if v[USES] == 1:
        yield Constraint(f.layers, "it fails to share a block that only one layer uses")
    if v[EXPANDED] % (step := v[_mixer_heads]):
        yield Constraint(f.width, f"its mixer has {step} heads", round_up(v[f.width], step))


zamba = decoder.derive(
    "zamba",
    "Zamba",
    fields={
        **FIELDS,
        **HYBRID_MAMBA,
        _mixer_heads: Size("n_mamba_heads"),
        f.attention_layers: Read(_attention_layers),
    },
    body=body(mamba_mixer()),
    write=write_layers,
    constraints=_constraints,
)
