from ..model.blocks.attention import ATTENTION, query_size
from ..model.blocks.compose import group, linear, tower
from ..model.blocks.decoder import NORMS, NORMS_AFTER, decoder
from ..model.blocks.heads import LANGUAGE_MODEL, NO_HEAD
from ..model.blocks.towers import ENCODER_LAYERS
from ..model.family import Family
from ..model.fields import Flag, Section, Size, under, with_defaults
from ..model.values import Follows
from . import _image_encoders, llama
from ._image_encoders import normed_layers, patch_matrix, positions, projector

_TEXT = with_defaults(
    llama.FIELDS,
    vocab=202_048,
    context=131_072,
    width=6656,
    layers=52,
    kv_heads=2,
    head_dim=128,
    ffn=19_968,
) | {"ffn_bias": 0}
_VISION = with_defaults(_image_encoders.FIELDS, width=1536, layers=50, ffn=8960, patch=14) | {
    "image": 0,
    "frames": Size("patch_temporal", 2),
    "channels": Follows(lambda v: 3 * v["frames"]),
    "rows": Size("pos_emb_height", 32),
    "columns": Size("pos_emb_width", 32),
}
FIELDS = under("text_config", _TEXT) | {
    "tied": Flag("tie_word_embeddings", False),
    "vision": Section("vision_config", _VISION),
    "projector_input": Size("out_hidden_size", 6144),
    "projector_width": Size("projector_hidden_size", 4096),
}

_OUTPUT_GATE = linear("attention.gate", "Output gate", "attention", "width", query_size)

FAMILY = Family(
    "muse_glimmer",
    "Muse Glimmer",
    FIELDS,
    group(
        decoder(group(ATTENTION, _OUTPUT_GATE), norms=group(NORMS, NORMS_AFTER)),
        tower(
            "vision",
            "Vision",
            patch_matrix(),
            positions("rows", "columns"),
            normed_layers(ENCODER_LAYERS),
        ),
        projector(
            linear("input", "Input", "tower", "projector_input", "projector_width"),
            linear("middle", "Middle", "tower", "projector_width", "projector_width"),
            linear("output", "Output", "tower", "projector_width", "width"),
        ),
    ),
    {"MuseGlimmerForConditionalGeneration": LANGUAGE_MODEL, "MuseGlimmerModel": NO_HEAD},
)
