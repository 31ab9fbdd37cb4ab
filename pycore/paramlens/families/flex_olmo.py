from ..model.blocks.decoder import NORMS_AFTER
from .minimax_m2 import minimax_m2

flex_olmo = minimax_m2.derive("flex_olmo", "FlexOlmo", norms=NORMS_AFTER)
