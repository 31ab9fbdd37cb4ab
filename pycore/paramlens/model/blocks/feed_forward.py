"""The dense feed-forward network. Reads width, ffn, gated and ffn_bias."""

from ..values import Follows
from .compose import group, linear, when

FOUR_TIMES_WIDTH = Follows(lambda v: 4 * v["width"], "4 × width")

FEED_FORWARD = group(
    when("gated", linear("ffn.gate", "Gate", "ffn", "width", "ffn", "ffn_bias")),
    linear("ffn.up", "Up", "ffn", "width", "ffn", "ffn_bias"),
    linear("ffn.down", "Down", "ffn", "ffn", "width", "ffn_bias"),
)
