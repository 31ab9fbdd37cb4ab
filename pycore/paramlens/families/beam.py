from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS, output_gate
from ..model.blocks.compose import group, weights
from ..model.blocks.decoder import SANDWICH_NORMS
from ..model.blocks.feed_forward import listed_ffn_kinds
from ..model.config import Config
from ..model.patterns import LayerRule, all_but, every, first
from ..model.windows import Window
from ._deepseek import RANKS_GROUPS_BY_BEST_TWO
from .qwen3_moe import qwen3_moe


def _windowed(config: Config) -> LayerRule:
    """All but every sixth, and the last."""
    return lambda depth: all_but(every(6))(depth) & first(depth - 1)


beam = qwen3_moe.derive(
    "beam",
    "Beam",
    fields={**listed_ffn_kinds(3), **RANKS_GROUPS_BY_BEST_TWO},
    attention=group(
        ATTENTION,
        HEAD_NORMS,
        output_gate(),
        weights("attention.gate.bias", "Output gate bias", "attention", f.heads, kind="bias"),
    ),
    norms=SANDWICH_NORMS,
    window=Window(_windowed),
)
