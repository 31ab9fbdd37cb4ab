from ..model import fields as f
from ..model.blocks.compose import group, when
from ..model.blocks.feed_forward import AFTER_DENSE_LAYERS, SHARED_EXPERTS, routed_experts, router
from ..model.blocks.heads import heads_biased_by
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Expr
from ..model.patterns import depth_of, every, first
from ..model.readers import Read, Size
from ._decoders import biases_by, decoder

_END = "moe_layer_end_index"


def _expert_layers(config: Config) -> Expr[int]:
    """The dense layers after the last with experts stay at the end, whatever the depth."""
    step, last = config.size("moe_layer_interval"), config.size(_END, low=-1)
    after = 0 if last == -1 else max(depth_of(config) - 1 - last, 0)
    return Expr(every(step), f.layers) & Expr(first, f.layers - after) & AFTER_DENSE_LAYERS


def _write(draft: Draft) -> None:
    last, v = draft.get(_END), draft.values
    if isinstance(last, int) and last != -1:
        last = v[f.layers] - 1 - max(draft.before[f.layers] - 1 - last, 0)
        draft.put(_END, max(last, 0))
        if last < 0:
            draft.put("moe_layer_start_index", max(v[f.dense_layers], 1))


ernie4_5_moe = decoder.derive(
    "ernie4_5_moe",
    "ERNIE 4.5 MoE",
    fields={
        **biases_by("use_bias"),
        f.experts: Size("moe_num_experts"),
        f.experts_per_token: Size("moe_k"),
        f.expert_ffn: Size("moe_intermediate_size"),
        f.shared_experts: Size("moe_num_shared_experts"),
        f.dense_layers: Size("moe_layer_start_index"),
        f.expert_layers: Read(_expert_layers),
    },
    # The bias that balances the experts' load is a parameter here, though a buffer in DeepSeek.
    experts=group(router(bias=True), routed_experts(), when(f.shared_experts, SHARED_EXPERTS)),
    heads=heads_biased_by("use_bias"),
    write=_write,
)
