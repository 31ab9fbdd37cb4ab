from ..model import fields as f
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import EXPERTS, listed_ffn_kinds, shared_expert
from ..model.expressions import choose
from ..model.readers import Size
from .qwen3_moe import qwen3_moe

# Asked for no shared experts, transformers builds one as wide as the dense FFN.
_SHARED_WIDTH = choose(f.shared_experts, f.shared_experts * f.expert_ffn, f.ffn)

hy_v3 = qwen3_moe.derive(
    "hy_v3",
    "Hy3",
    fields={**listed_ffn_kinds(1), f.shared_experts: Size("num_shared_experts")},
    experts=group(EXPERTS, shared_expert(_SHARED_WIDTH, f.ffn_bias)),
    window=None,
)
