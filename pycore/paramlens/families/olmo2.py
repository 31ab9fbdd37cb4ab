from ..model.blocks.attention import ATTENTION, WHOLE_QK_NORMS
from ..model.blocks.compose import group
from ..model.blocks.decoder import NORMS_AFTER
from ._decoders import decoder

olmo2 = decoder.derive(
    "olmo2", "OLMo 2", attention=group(ATTENTION, WHOLE_QK_NORMS), norms=NORMS_AFTER
)
