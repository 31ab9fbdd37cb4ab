"""Command R7B and Command A."""

from ..model.blocks.decoder import PARALLEL_NORM
from ..model.windows import Window, all_but_every
from ._decoders import decoder, without_norm_biases

parallel_decoder = without_norm_biases(decoder.changed(norms=PARALLEL_NORM))

cohere2 = parallel_decoder.derive(
    "cohere2", "Cohere 2", window=Window(all_but_every(4, "sliding_window_pattern"))
)
