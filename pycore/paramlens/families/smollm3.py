from ..model.config import Config
from ..model.patterns import all_but
from ..model.windows import Window, if_switched_on, size_in
from ._decoders import decoder
from .llama4_text import layers_with_rope


def _window(config: Config) -> int:
    """Listing the layers' types switches the window on too."""
    return (size_in("sliding_window") if config.get("layer_types") else if_switched_on)(config)


smollm3 = decoder.derive(
    "smollm3", "SmolLM3", window=Window(lambda config: all_but(layers_with_rope(config)), _window)
)
