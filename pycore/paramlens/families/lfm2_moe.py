from ..model import fields as f
from ..model.blocks.feed_forward import AFTER_DENSE_LAYERS, EXPERTS
from ..model.draft import Draft
from ..model.readers import Read, Size
from ._decoders import EXPERT_SIZES
from .lfm2 import lfm2

_UNLISTED = (
    "The config has no layer_types, without which transformers cannot build it. "
    "We choose the layers that attend as LFM2 does: by full_attn_idxs, or else all of them."
)


def _write(draft: Draft) -> None:
    draft.write_kinds("layer_types", {"full_attention": f.attention_layers}, "conv")


lfm2_moe = lfm2.derive(
    "lfm2_moe",
    "LFM2 MoE",
    fields={
        f.ffn: Size("intermediate_size"),
        **EXPERT_SIZES,
        f.dense_layers: Size("num_dense_layers"),
        f.expert_layers: AFTER_DENSE_LAYERS,
        f.note: Read(lambda config: _UNLISTED if config.is_null("layer_types") else None),
    },
    experts=EXPERTS,
    write=_write,
)
