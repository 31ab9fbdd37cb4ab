"""Kimi K2.5: any decoder, DeepSeek-V3 unless told otherwise, with the MoonViT image encoder."""

from ..model.blocks.compose import group, tower
from ..model.blocks.decoder import FINAL_NORM
from ..model.blocks.heads import LANGUAGE_MODEL, NO_HEAD
from ..model.blocks.towers import ENCODER_LAYERS, ENCODER_STYLE, with_towers
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Section, Size
from ._chosen_text import chosen_text, tied_as_published
from ._image_encoders import patch_matrix, positions, projector
from ._patch_merger import merger, window_of

_VISION_FIELDS = ENCODER_STYLE | {
    "width": Size("hidden_size", 1152),
    "layers": Size("num_hidden_layers", 27),
    "heads": 1,
    "ffn": Size("intermediate_size", 4304),
    "channels": 3,
    "patch": Size("patch_size", 14),
    "rows": Size("pos_emb_height", 64),
    "columns": Size("pos_emb_width", 64),
    "window": window_of("merge_kernel_size"),
}
_FIELDS = {
    "vision": Section("vision_config", _VISION_FIELDS),
    "projector_norm": Size("projection_hidden_size", 1152),
}
_ENCODER = group(patch_matrix(bias=True), positions("rows", "columns"), ENCODER_LAYERS, FINAL_NORM)
_TOWERS = group(tower("vision", "Vision", _ENCODER), projector(merger("projector_norm", "width")))
_CLASSES = {
    "Kimi_K25ForConditionalGeneration": LANGUAGE_MODEL,
    "Kimi_K25Model": NO_HEAD,
    "KimiK25ForConditionalGeneration": LANGUAGE_MODEL,  # As the published configs spell it.
}


def _adapt(config: Config) -> Family:
    text = chosen_text(config, "deepseek_v3")
    fields = _FIELDS | tied_as_published(config, text)
    return with_towers("kimi_k25", "Kimi K2.5", text, fields, _TOWERS, _CLASSES)


FAMILY = _adapt(Config({}))._replace(adapt=_adapt)
