"""MiniCPM-V 4.6: any decoder, and a SigLIP encoder that merges patches part-way and at its end."""

from ..model.blocks.attention import ATTENTION
from ..model.blocks.compose import as_role, group, linear, named, norm, tower
from ..model.blocks.decoder import ATTENTION_NORM, FINAL_NORM
from ..model.blocks.heads import LANGUAGE_MODEL, NO_HEAD
from ..model.blocks.towers import ENCODER_LAYERS, with_towers
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Flag, Section, Size
from ..model.values import Follows
from ._chosen_text import chosen_text
from ._image_encoders import FIELDS, image_width, patch_matrix, positions, projector
from ._patch_merger import merged_width, merger, window_of

_VISION_FIELDS = FIELDS | {
    "window": 4,  # The projector's size ignores merge_kernel_size.
    "inner_window": window_of("window_kernel_size"),
    "window_width": Follows(lambda v: v["inner_window"] * v["width"]),
    "window_ffn": Follows(lambda v: v["inner_window"] * v["ffn"]),
}
_FIELDS = {
    "tied": Flag("tie_word_embeddings", False),
    "vision": Section("vision_config", _VISION_FIELDS),
    "mergers": Size("merger_times", 1),
}
_WINDOW_MERGER = named(
    "window",
    ATTENTION,
    ATTENTION_NORM,
    norm("ffn_norm", "Before feed-forward", "window_width"),
    linear("ffn.up", "Up", "tower", "window_width", "window_ffn", bias=True),
    linear("ffn.down", "Down", "tower", "window_ffn", "width", bias=True),
    label="Window merger",
)
_ENCODER = group(patch_matrix(bias=True), positions("patches"), ENCODER_LAYERS, FINAL_NORM)
_EARLIER_MERGERS = named(
    "mergers.*", merger(merged_width, image_width), label="Merger", count=lambda v: v["mergers"] - 1
)
_TOWERS = group(
    tower("vision", "Vision", _ENCODER, _WINDOW_MERGER),
    as_role("tower", _EARLIER_MERGERS),
    projector(merger(merged_width, "width")),
)
_CLASSES = {"MiniCPMV4_6ForConditionalGeneration": LANGUAGE_MODEL, "MiniCPMV4_6Model": NO_HEAD}


def _adapt(config: Config) -> Family:
    text = chosen_text(config, "qwen3_5_text")
    return with_towers("minicpmv4_6", "MiniCPM-V 4.6", text, _FIELDS, _TOWERS, _CLASSES)


FAMILY = _adapt(Config({}))._replace(adapt=_adapt)
