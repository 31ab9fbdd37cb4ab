"""Cohere 2 with experts, after a few dense layers that have a width and windows of their own."""

from ..model import fields as f
from ..model.blocks.compose import group, when
from ..model.blocks.decoder import PARALLEL_NORM
from ..model.blocks.feed_forward import EXPERTS, SHARED_EXPERTS, listed_ffn_kinds
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import follows
from ..model.patterns import LayerRule, all_but, every
from ..model.readers import Size
from ..model.windows import Window
from ._decoders import decoder, without_norm_biases

_FIRST_DENSE = "first_k_dense_replace"


def _windowed(config: Config) -> LayerRule:
    dense = config.size(_FIRST_DENSE, 0, low=0)
    start = all_but(every(config.size("prefix_dense_sliding_window_pattern")))
    rest = all_but(every(config.size("sliding_window_pattern")))

    def rule(depth: int) -> int:
        prefix = min(depth, dense)
        return start(prefix) | rest(depth - prefix) << prefix

    return rule


def _write(draft: Draft) -> None:
    """Left to itself, transformers would list more dense layers than there are layers."""
    draft.update(_FIRST_DENSE, min(draft.values[f.dense_layers], draft.values[f.layers]))


cohere2_moe = without_norm_biases(
    decoder.derive(
        "cohere2_moe",
        "Cohere 2 MoE",
        fields={
            f.ffn: Size("prefix_dense_intermediate_size", follows(f.expert_ffn, "expert width")),
            f.expert_ffn: Size("intermediate_size"),
            f.experts: Size("num_experts"),
            f.experts_per_token: Size("num_experts_per_tok"),
            f.shared_experts: Size("num_shared_experts"),
            **listed_ffn_kinds(Size(_FIRST_DENSE, default=0)),
        },
        experts=group(EXPERTS, when(f.shared_experts, SHARED_EXPERTS)),
        norms=PARALLEL_NORM,
        window=Window(_windowed),
        write=_write,
    )
)
