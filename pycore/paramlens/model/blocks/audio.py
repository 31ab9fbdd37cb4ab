"""Whisper's encoder, which other models borrow as their audio tower."""

from ..fields import Size
from .attention import OUTPUT, QUERY, VALUE, key_size
from .compose import Amount, Block, group, layers, linear, weights
from .decoder import FINAL_NORM, NORMS
from .feed_forward import FEED_FORWARD
from .towers import ENCODER_STYLE

WHISPER_ENCODER_FIELDS = ENCODER_STYLE | {
    "width": Size(("hidden_size", "d_model"), 384),
    "layers": Size(("num_hidden_layers", "encoder_layers"), 4),
    "ffn": Size("encoder_ffn_dim", 1536),
    "mel_bins": Size("num_mel_bins", 80),
    "frames": Size("max_source_positions", 1500),
    # However many heads share the width, the tensors are the same.
    "heads": 1,
}
"""With Whisper's own keys and defaults, for a `Section`."""

WHISPER_ATTENTION = group(
    QUERY, linear("attention.key", "Key", "attention", "width", key_size), VALUE, OUTPUT
)
"""Keys have no bias."""


def _convolution(name: str, label: str, inputs: Amount) -> Block:
    return group(
        weights(f"{name}.weight", f"{label} filters", "tower", 3, inputs, "width"),
        weights(f"{name}.bias", f"{label} bias", "tower", "width"),
    )


WHISPER_ENCODER = group(
    _convolution("conv1", "First convolution", "mel_bins"),
    _convolution("conv2", "Second convolution", "width"),
    weights("positions", "Position table", "tower", "frames", "width"),
    layers(WHISPER_ATTENTION, FEED_FORWARD, NORMS),
    FINAL_NORM,
)
"""Use it inside `tower(...)`."""
