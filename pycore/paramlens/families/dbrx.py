from ..model import fields as f
from ..model.blocks.attention import FUSED_ATTENTION, WIDTH_OVER_HEADS
from ..model.blocks.compose import using
from ..model.blocks.feed_forward import EXPERTS
from ..model.config import Config
from ..model.draft import Constraint, Constraints, Draft, section
from ..model.expressions import Amount, Field
from ..model.readers import Read, Size, Under
from ._decoders import mixture, without_norm_biases

_expert_input = Field[int]("expert_input")


def _read_expert_input(config: Config) -> Amount:
    """transformers sizes the experts by d_model, even where hidden_size overrides it."""
    own = config.without_aliases().size("d_model")
    return f.width if own == config.size("hidden_size") else own


def _write(draft: Draft) -> None:
    """transformers has no default for rope_theta here, and one that fails for clip_qkv."""
    draft.text["d_model"] = draft.values[_expert_input]
    attention = section(draft.text, "attn_config")
    attention.setdefault("rope_theta", 500_000)
    attention["clip_qkv"] = attention.get("clip_qkv") or 8


def _constraints(draft: Draft) -> Constraints:
    if draft.values[f.tied]:
        yield Constraint(f.tied, "it never ties the head", 0)


dbrx = without_norm_biases(
    mixture.derive(
        "dbrx",
        "DBRX",
        fields={
            f.kv_heads: Under("attn_config", Size("kv_n_heads")),
            f.head_dim: WIDTH_OVER_HEADS,
            f.experts: Under("ffn_config", Size("moe_num_experts")),
            f.experts_per_token: Under("ffn_config", Size("moe_top_k")),
            f.expert_ffn: Under("ffn_config", Size("ffn_hidden_size")),
            _expert_input: Read(_read_expert_input),
        },
        without=[f.ffn, f.allows_uneven_heads],
        attention=FUSED_ATTENTION,
        experts=using(EXPERTS, {f.width: _expert_input}),
        write=_write,
        constraints=_constraints,
    )
)
