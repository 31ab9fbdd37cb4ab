from ..model import fields as f
from ..model.blocks.attention import FUSED_ATTENTION
from ..model.blocks.compose import as_input, layers, norm
from ..model.blocks.decoder import NORMS, stack
from ..model.blocks.feed_forward import FEED_FORWARD, FOUR_TIMES_WIDTH
from ..model.config import Config
from ..model.expressions import Amount
from ..model.readers import Read, Size
from ._decoders import gpt


def _width(config: Config) -> Amount:
    """The first configs say n_embed, which wins over hidden_size unless it is null."""
    return Size("hidden_size" if config.get("n_embed") is None else "n_embed").read(config, f.width)


WIDTH = Read(_width, "hidden_size")
_LAYERS = layers(FUSED_ATTENTION, FEED_FORWARD, NORMS)

bloom = gpt.derive(
    "bloom",
    "BLOOM",
    fields={
        f.context: 2048,  # What BLOOM was trained on. ALiBi sets no limit, so there is no key.
        f.unlimited_context: 1,
        f.width: WIDTH,
        f.ffn: FOUR_TIMES_WIDTH,
        f.positions: "none",
    },
    body=stack(as_input(norm("embedding.norm", "After embedding")), _LAYERS),
    write=lambda draft: draft.update("n_embed", draft.values[f.width]),
)
