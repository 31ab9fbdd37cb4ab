"""Command R7B and Command A."""

from ..model.blocks.decoder import PARALLEL_NORM
from ..model.windows import Window, all_but_every
from ._decoders import decoder, without_norm_biases

cohere2 = without_norm_biases(
    decoder.derive(
        "cohere2",
        "Cohere 2",
        norms=PARALLEL_NORM,
        window=Window(all_but_every(4, "sliding_window_pattern")),
    )
)
