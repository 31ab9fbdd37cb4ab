"""Ling 3: Kimi Linear with full-rank gates in its mixers, and a gate on each head of attention."""

from ..model import fields as f
from ..model.blocks.attention import LATENT_ATTENTION, ONE_PER_HEAD, output_gate
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import listed_ffn_kinds
from ..model.blocks.mixers import ATTENDS, KINDS, delta_attention
from ..model.draft import Draft
from ..model.patterns import every
from ..model.readers import Size, unsupported
from ._deepseek import FIRST_DENSE
from ._layer_kinds import layers_of_kind
from .kimi_linear import kimi_linear

_OF_ITS_OWN_CODE = ("use_kda_lora", "use_nGPT", "value_norm", "up_proj_norm")
_LIMITS = ("expert_swiglu_limit_list", "share_expert_swiglu_limit_list")


def _write(draft: Draft) -> None:
    if draft.changed(f.layers):
        draft.drop(*_LIMITS)  # Tuned for each layer of the trained model.


bailing_hybrid = kimi_linear.derive(
    "bailing_hybrid",
    "Ling 3",
    fields={
        **listed_ffn_kinds(FIRST_DENSE),
        f.positions: "rotary",
        # transformers saves the first name of each, and then overwrites head_dim.
        f.ssm_heads: Size("linear_num_heads", ONE_PER_HEAD),
        f.ssm_head_dim: Size(("linear_head_dim", "head_dim")),
        f.conv: Size(("linear_conv_kernel_dim", "short_conv_kernel_size")),
        f.attention_layers: layers_of_kind(
            ATTENDS, KINDS, lambda c: every(c.size("layer_group_size"))
        ),
        **unsupported(*_OF_ITS_OWN_CODE),
    },
    attention=group(LATENT_ATTENTION, output_gate(f.heads)),
    mixer=delta_attention(low_rank=False),
    class_aliases={"BailingMoeV3ForCausalLM": "ForCausalLM"},
    write=_write,
)
