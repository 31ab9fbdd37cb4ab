from ..model import fields as f
from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import NOTHING, group, when
from ..model.blocks.decoder import NORMS
from ..model.blocks.feed_forward import EXPERTS, shared_expert
from ..model.config import Config
from ..model.expressions import Expr, follows
from ..model.patterns import LayerRule, Pattern, all_but, depth_of, every, layers_where, listed
from ..model.readers import Read, Size, ignored
from ..model.windows import Window, size_in
from ._decoders import decoder


def _expert_layers(config: Config) -> Expr[int]:
    indices = config.sizes("moe_layers")
    if indices is None:
        return layers_where(every(config.size("interleave_moe_layer_step")))
    return layers_where(listed(indices, depth_of(config)))


def layers_with_rope(config: Config) -> LayerRule:
    if flags := config.sizes("no_rope_layers"):
        return Pattern.of([bool(flag) for flag in flags]).rule(True)
    return all_but(every(config.size("no_rope_layer_interval")))


llama4_text = decoder.derive(
    "llama4_text",
    "Llama 4",
    fields={
        f.ffn: Size("intermediate_size_mlp"),
        f.experts: Size("num_local_experts"),
        f.experts_per_token: Size("num_experts_per_tok"),
        f.expert_ffn: Size("intermediate_size"),
        f.shared_ffn: follows(f.expert_ffn, "expert width"),
        f.expert_layers: Read(_expert_layers),
        **ignored("use_qk_norm"),  # These norms have no weights.
    },
    attention=group(ATTENTION, NORMS),
    experts=group(EXPERTS, when(f.shared_ffn, shared_expert(bias=f.ffn_bias))),
    norms=NOTHING,
    window=Window(layers_with_rope, size_in("attention_chunk_size"), "chunked"),
    write=lambda draft: draft.update_indices("moe_layers", f.expert_layers),
)
