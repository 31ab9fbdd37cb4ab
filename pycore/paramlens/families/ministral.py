from ..model.patterns import first
from ..model.windows import Window
from ._decoders import decoder

ministral = decoder.derive("ministral", "Ministral", window=Window(lambda config: first))
