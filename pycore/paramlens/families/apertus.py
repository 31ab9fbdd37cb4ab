"""Apertus, whose xIELU activation learns two numbers in each layer."""

from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group, weights
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.config import Config
from ..model.expressions import Field
from ..model.layers import THIRD
from ..model.readers import Read
from ._decoders import decoder

_learned = Field[int]("hidden_act")


def _learned_numbers(config: Config) -> int:
    return {"xielu": 2, "prelu": 1}.get(config.text("hidden_act", "xielu"), 0)


apertus = decoder.derive(
    "apertus",
    "Apertus",
    fields={f.gated: 0, _learned: Read(_learned_numbers)},
    attention=group(ATTENTION, HEAD_NORMS),
    ffn=group(FEED_FORWARD, weights("ffn.activation", "Activation", "ffn", _learned, step=THIRD)),
)
