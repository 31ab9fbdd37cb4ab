from ..model.blocks.attention import ATTENTION, WHOLE_QK_NORMS
from ..model.blocks.compose import group
from ._decoders import mixture

minimax_m2 = mixture.derive("minimax_m2", "MiniMax-M2", attention=group(ATTENTION, WHOLE_QK_NORMS))
