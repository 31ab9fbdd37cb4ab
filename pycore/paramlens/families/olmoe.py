from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import group, norm
from ..model.blocks.decoder import decoder
from ..model.blocks.experts import EXPERTS
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import Size, with_defaults
from . import granitemoe

FIELDS = with_defaults(
    granitemoe.FIELDS,
    vocab=50_304,
    context=4096,
    width=2048,
    layers=16,
    heads=16,
    ffn=2048,
    experts_per_token=8,
) | {"experts": Size(("num_local_experts", "num_experts"), 64)}
# transformers sizes these by the width, whatever the head size is.
_QK_NORMS = group(
    norm("attention.query_norm", "On queries"),
    norm("attention.key_norm", "On keys", lambda v: v["width"] // v["heads"] * v["kv_heads"]),
)

FAMILY = Family(
    "olmoe",
    "OLMoE",
    FIELDS,
    decoder(group(ATTENTION, _QK_NORMS), EXPERTS),
    decoder_classes("Olmoe"),
)
