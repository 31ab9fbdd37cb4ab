"""Olmo Hybrid: gated delta nets with norms before them, and OLMo 2's layer as every fourth."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, ONE_PER_HEAD, WHOLE_QK_NORMS
from ..model.blocks.compose import count_layers, group, norm_before, only_in
from ..model.blocks.decoder import FFN_NORM, NORMS_AFTER
from ..model.blocks.mixers import ATTENDS, GATED_DELTA_NET, KINDS
from ..model.config import Config
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import follows
from ..model.patterns import LayerRule, every
from ..model.readers import Read, Size
from ._decoders import decoder
from ._layer_kinds import layers_of_kind

_KEY_HEADS, _VALUE_HEADS = "linear_num_key_heads", "linear_num_value_heads"
_KEY_SIZE = follows(3 * f.width // (4 * f.mixer_key_heads), "¾ × width ÷ key heads")


def _unlisted_attention(config: Config) -> LayerRule:
    return lambda depth: every(4)(depth) or 1 << depth >> 1  # Or else the last.


def _key_heads(config: Config) -> object:
    """Where each value head has a key head of its own, it stays so when they are edited."""
    if config.is_null(_KEY_HEADS):
        return f.heads
    heads = config.size(_KEY_HEADS)
    is_paired = not config.is_null(_VALUE_HEADS) and config.size(_VALUE_HEADS) == heads
    return f.ssm_heads if is_paired else heads


def _positions(config: Config) -> str:
    rope = config.get("rope_parameters")
    return "none" if isinstance(rope, dict) and rope.get("rope_theta", 1) is None else "rotary"


def _constraints(draft: Draft) -> Constraints:
    depth = draft.values[f.layers]
    if count_layers(depth, draft.values[f.attention_layers]) in (0, depth):
        yield Constraint(f.layers, "it needs a layer of each kind", draft.before[f.layers])


olmo_hybrid = decoder.derive(
    "olmo_hybrid",
    "Olmo Hybrid",
    fields={
        f.conv: Size("linear_conv_kernel_dim"),
        f.mixer_key_heads: Read(_key_heads, _KEY_HEADS),
        f.ssm_heads: Size(_VALUE_HEADS, ONE_PER_HEAD),
        f.state: Size("linear_key_head_dim", _KEY_SIZE),
        f.ssm_head_dim: Size("linear_value_head_dim", follows(2 * f.state, "2 × state size")),
        f.attention_layers: layers_of_kind(ATTENDS, KINDS, _unlisted_attention),
        f.positions: Read(_positions),
    },
    attention=group(ATTENTION, WHOLE_QK_NORMS),
    mixer=GATED_DELTA_NET,
    norms=group(
        only_in(
            ~f.attention_layers, norm_before("mixer", "mixer_norm", "Before the mixer"), FFN_NORM
        ),
        only_in(f.attention_layers, NORMS_AFTER),
    ),
    constraints=_constraints,
)
