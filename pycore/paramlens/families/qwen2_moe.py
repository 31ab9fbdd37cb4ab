from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import EXPERTS, GATED_SHARED_EXPERT
from ..model.config import Config
from ..model.patterns import LayerRule, every
from ..model.readers import Flag, Size
from ..model.windows import Window, if_switched_on
from .qwen3_moe import qwen3_moe


def _windowed(config: Config) -> LayerRule:
    """Every other layer, up to max_window_layers."""
    last = config.size("max_window_layers", low=0)
    return lambda depth: every(2, 0)(min(depth, last))


qwen2_moe = qwen3_moe.derive(
    "qwen2_moe",
    "Qwen2 MoE",
    fields={f.qkv_bias: Flag("qkv_bias"), f.shared_ffn: Size("shared_expert_intermediate_size")},
    attention=ATTENTION,
    experts=group(EXPERTS, GATED_SHARED_EXPERT),
    window=Window(_windowed, if_switched_on),
)
