from ..model.blocks.attention import ATTENTION, SINKS
from ..model.blocks.compose import group
from ..model.patterns import all_but, every
from ..model.windows import Window
from ._decoders import decoder

granite_swa = decoder.derive(
    "granite_swa",
    "Granite SWA",
    attention=group(ATTENTION, SINKS),
    window=Window(lambda config: all_but(every(4, 0))),
)
