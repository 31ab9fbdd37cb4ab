"""Kimi Linear: delta attention, with latent attention in about every fourth layer."""

from ..model import fields as f
from ..model.blocks.decoder import HYBRID_NORMS
from ..model.blocks.feed_forward import listed_ffn_kinds
from ..model.blocks.mixers import ATTENDS, KINDS, delta_attention
from ..model.config import Config
from ..model.draft import Draft
from ..model.expressions import Field
from ..model.patterns import LayerRule, depth_of, every, listed
from ..model.readers import Fields, Read, Size, unsupported
from ._deepseek import EXPERT_FIELDS, RANKS_GROUPS_BY_BEST_TWO, ROUTED_AND_SHARED, latent_decoder
from ._layer_kinds import layers_of_kind

NESTED = "linear_attn_config"
_OF_KIMI_K3 = ("attn_res_block_size", "routed_expert_hidden_size", "mla_use_output_gate")


def _mixer_size(field: Field[int], name: str, nested_name: str) -> Read:
    """Moonshot's configs nest these sizes, and then the nested one wins."""

    def read(config: Config) -> object:
        nested = config.section(NESTED)
        if nested.find(nested_name):
            config.find(name)
            return Size(nested_name).read(nested, field)
        return Size(name).read(config, field)

    return Read(read, name)


MIXER_SIZES: Fields = {
    f.ssm_heads: _mixer_size(f.ssm_heads, "linear_num_heads", "num_heads"),
    f.ssm_head_dim: _mixer_size(f.ssm_head_dim, "linear_head_dim", "head_dim"),
    f.conv: _mixer_size(f.conv, "linear_conv_kernel_dim", "short_conv_kernel_size"),
}


def _unlisted_attention(config: Config) -> LayerRule:
    nested = config.section(NESTED)
    full, linear = nested.sizes("full_attn_layers", low=1), nested.sizes("kda_layers", low=1)
    if full is None or linear is None:
        return every(4, 4)
    return listed((n - 1 for n in {*full} - {*linear}), depth_of(config))


def _write(draft: Draft) -> None:
    if draft.text.pop(NESTED, None):
        draft.write_kinds("layer_types", {ATTENDS: f.attention_layers}, "linear_attention")


kimi_linear = latent_decoder.derive(
    "kimi_linear",
    "Kimi Linear",
    fields={
        **EXPERT_FIELDS,
        **RANKS_GROUPS_BY_BEST_TWO,
        **listed_ffn_kinds(Size("first_k_dense_replace", default=1)),
        f.experts: Size("num_local_experts"),
        f.tied: 0,
        f.positions: "none",
        **MIXER_SIZES,
        f.attention_layers: layers_of_kind(ATTENDS, KINDS, _unlisted_attention),
        **unsupported(*_OF_KIMI_K3),
    },
    mixer=delta_attention(low_rank=True),
    experts=ROUTED_AND_SHARED,
    norms=HYBRID_NORMS,
    write=_write,
)
