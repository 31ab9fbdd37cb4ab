from ..model import fields as f
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import EXPERTS, shared_expert
from ..model.readers import Size
from ._decoders import mixture

granitemoeshared = mixture.derive(
    "granitemoeshared",
    "Granite MoE Shared",
    fields={f.shared_ffn: Size("shared_intermediate_size")},
    experts=group(EXPERTS, shared_expert()),
)
