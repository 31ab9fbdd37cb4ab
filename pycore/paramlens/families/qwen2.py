"""Qwen1.5, Qwen2 and Qwen2.5: Llama with biases on queries, keys and values alone."""

from ..model import fields as f
from ..model.patterns import from_layer
from ..model.windows import Window, if_switched_on
from ._decoders import decoder

WINDOW = Window(lambda config: from_layer(config.size("max_window_layers", low=0)), if_switched_on)

qwen2 = decoder.derive("qwen2", "Qwen2", fields={f.qkv_bias: 1}, window=WINDOW)
