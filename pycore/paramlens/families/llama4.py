from ..model.blocks.compose import NOTHING, group, linear, tower
from ..model.blocks.heads import LANGUAGE_MODEL
from ..model.blocks.towers import WITHOUT_TOWERS, with_towers
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Section, Size, with_defaults
from . import _image_encoders, llama4_text
from ._image_encoders import CLIP_BODY, projector

_VISION = with_defaults(_image_encoders.FIELDS, layers=34, ffn=5632, image=448, patch=14) | {
    "heads": Size("num_attention_heads", 16),
    "adapter_input": Size("projector_input_dim", 4096),
    "adapter_output": Size("projector_output_dim", 4096),
    "output": Size("vision_output_dim", 7680),
}
_TOWERS = group(
    tower(
        "vision",
        "Vision",
        CLIP_BODY,
        linear("adapter.input", "Adapter’s input", "tower", "ffn", "adapter_input"),
        linear("adapter.output", "Adapter’s output", "tower", "adapter_output", "adapter_output"),
    ),
    projector(linear("output", "Output", "tower", lambda v: v["vision"]["output"], "width")),
)

_WHOLE = with_towers(
    "llama4",
    "Llama 4",
    llama4_text.FAMILY,
    {"vision": Section("vision_config", _VISION)},
    _TOWERS,
    {"Llama4ForConditionalGeneration": LANGUAGE_MODEL},
)
_TEXT_ONLY = with_towers(
    "llama4",
    "Llama 4 (text only)",
    llama4_text.FAMILY,
    WITHOUT_TOWERS,
    NOTHING,
    {"Llama4ForCausalLM": LANGUAGE_MODEL},
)


def _adapt(config: Config) -> Family:
    """Given no class, transformers' causal-LM loader builds the language model alone."""
    return _WHOLE if config.get("architectures") else _TEXT_ONLY


FAMILY = _WHOLE._replace(adapt=_adapt)
