from ..model.windows import Window, all_but_every
from .olmo2 import olmo2

olmo3 = olmo2.derive("olmo3", "Olmo 3", window=Window(all_but_every(4)))
