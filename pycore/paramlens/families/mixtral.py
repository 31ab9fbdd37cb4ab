from ..model.windows import Window
from ._decoders import mixture

mixtral = mixture.derive("mixtral", "Mixtral", window=Window())
