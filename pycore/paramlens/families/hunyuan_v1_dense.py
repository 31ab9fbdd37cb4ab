from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group
from ._decoders import decoder, states_head_sizes

hunyuan_v1_dense = decoder.derive(
    "hunyuan_v1_dense", "Hunyuan", attention=group(ATTENTION, HEAD_NORMS), write=states_head_sizes
)
