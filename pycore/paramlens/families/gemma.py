from ..model import fields as f
from ..model.config import Config
from ..model.family import Published
from ..model.readers import Lazy
from ._decoders import decoder


def _is_causal(config: Config) -> bool:
    both_ways = config.get("use_bidirectional_attention") in (True, "all")
    return config.get("is_causal") is not False and not both_ways


gemma = decoder.derive(
    "gemma",
    "Gemma",
    fields={f.causal: Lazy(_is_causal)},
    published=Published(reported_vocab=(256_000, 256_128)),
)
