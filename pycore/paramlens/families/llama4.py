from ..model import fields as f
from ..model.blocks.compose import group, linear, tower
from ..model.blocks.towers import IMAGE_ENCODER, MULTIMODAL, projector, text_only
from ..model.expressions import Elsewhere, Field
from ..model.readers import Fields, Size, Tower
from ._image_encoders import CLIP
from .llama4_text import llama4_text

_adapter_input, _adapter_output = Field[int]("adapter_input"), Field[int]("adapter_output")
_output = Field[int]("output")
_VISION: Fields = {
    **IMAGE_ENCODER,
    f.heads: Size("num_attention_heads"),
    _adapter_input: Size("projector_input_dim"),
    _adapter_output: Size("projector_output_dim"),
    _output: Size("vision_output_dim"),
}
_ADAPTER = group(
    linear("adapter.input", "Adapter’s input", "tower", f.ffn, _adapter_input, term="input"),
    linear("adapter.output", "Adapter’s output", "tower", _adapter_output, _adapter_output),
)

llama4 = MULTIMODAL.derive(
    "llama4",
    "Llama 4",
    text=llama4_text,
    fields={f.vision: Tower("vision_config", _VISION)},
    towers=group(
        tower(f.vision, "Vision", CLIP, _ADAPTER),
        projector(linear("output", "Output", "tower", Elsewhere(_output, f.vision), f.width)),
    ),
    adapt=lambda family, config: family if config.get("architectures") else text_only(family),
)
