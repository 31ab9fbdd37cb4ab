from ..model import fields as f
from ..model.patterns import all_but, every
from ..model.windows import Window
from ._decoders import decoder

cwm = decoder.derive(
    "cwm",
    "Code World Model",
    fields={f.heads_divide_width: 1},
    window=Window(lambda config: all_but(every(4, 0))),
)
