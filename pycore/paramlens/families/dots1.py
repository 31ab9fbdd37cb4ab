from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group
from ..model.patterns import from_layer
from ..model.readers import Flag
from ..model.windows import Window
from .glm4_moe import glm4_moe

dots1 = glm4_moe.derive(
    "dots1",
    "dots.llm1",
    fields={f.output_bias: Flag("attention_bias")},
    attention=group(ATTENTION, HEAD_NORMS),
    window=Window(lambda config: from_layer(config.size("max_window_layers", low=0))),
)
