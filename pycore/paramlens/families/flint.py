from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS, SINKS
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import EVERY_SPARSE_STEP, EXPERTS, shared_expert
from ..model.config import Config
from ..model.expressions import expr
from ..model.patterns import LayerRule, all_but, every, first, from_layer, layers_where
from ..model.readers import Read, Size
from ..model.windows import Window
from .qwen3_moe import qwen3_moe


def _expert_layers(config: Config) -> object:
    """Unless the config lists the dense layers, the first two are."""
    sparse = EVERY_SPARSE_STEP.function(config)
    return (
        layers_where(from_layer(2)) & expr(sparse) if config.is_null("mlp_only_layers") else sparse
    )


def _windowed(config: Config) -> LayerRule:
    """All but the first, the last, and every fourth from the second."""
    return lambda depth: all_but(every(4, 1))(depth) & first(depth - 1) & ~1


flint = qwen3_moe.derive(
    "flint",
    "Flint",
    fields={
        f.expert_layers: Read(_expert_layers),
        f.shared_ffn: Size("shared_expert_intermediate_size"),
    },
    attention=group(ATTENTION, HEAD_NORMS, SINKS),
    experts=group(EXPERTS, shared_expert()),
    window=Window(_windowed),
)
