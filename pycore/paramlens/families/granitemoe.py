from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import Size
from . import llama, mixtral

FIELDS = {key: llama.FIELDS.get(key, field) for key, field in mixtral.FIELDS.items()} | {
    "experts": Size("num_local_experts", 8)
}

FAMILY = Family(
    "granitemoe", "Granite MoE", FIELDS, mixtral.FAMILY.body, decoder_classes("GraniteMoe")
)
