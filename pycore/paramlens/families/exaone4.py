from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group
from ..model.blocks.decoder import NORMS_AFTER
from ..model.config import Config
from ..model.patterns import LayerRule, Pattern
from ..model.windows import Window, all_but_every
from ._decoders import decoder

_PATTERN = "sliding_window_pattern"


def _windowed(config: Config) -> LayerRule:
    """The pattern is a period or, as published, letters for local and global layers: LLLG."""
    letters = config.get(_PATTERN)
    if isinstance(letters, str) and letters.isalpha():
        return Pattern((), tuple(letters)).rule("L")
    return all_but_every(4, _PATTERN if letters else "")(config)


exaone4 = decoder.derive(
    "exaone4",
    "EXAONE 4",
    attention=group(ATTENTION, HEAD_NORMS),
    norms=NORMS_AFTER,
    window=Window(_windowed),
)
