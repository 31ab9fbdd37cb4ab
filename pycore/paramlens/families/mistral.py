from ..model.patterns import first
from ..model.windows import Window
from ._decoders import decoder

mistral = decoder.derive("mistral", "Mistral", window=Window(lambda config: first))
