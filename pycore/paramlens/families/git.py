"""GIT: a decoder of BERT's layers, which reads CLIP's patches before its text."""

from ..model import fields as f
from ..model.blocks.compose import as_input, group, layers, linear, norm, tower, weights, when
from ..model.blocks.decoder import position_table, token_table
from ..model.blocks.heads import BIASED_LANGUAGE_MODEL, NO_HEAD
from ..model.blocks.towers import IMAGE_ENCODER, IMAGE_WIDTH, projector
from ..model.readers import Flag, Size, Tower
from ._encoders import LAYER, encoder, token_types
from ._image_encoders import CLIP

git = encoder.derive(
    "git",
    "GIT",
    fields={
        f.causal: 1,
        f.tied: Flag("tie_word_embeddings"),
        f.vision: Tower("vision_config", IMAGE_ENCODER),
        f.frames: Size("num_image_with_embedding", 0, low=0),
    },
    without=[token_types],
    body=group(
        as_input(token_table(), position_table(), norm("embedding.norm", "On embeddings")),
        layers(LAYER),
    ),
    towers=group(
        tower(f.vision, "Vision", CLIP),
        projector(
            when(f.frames, weights("frames", "Frame table", "tower", f.frames, IMAGE_WIDTH)),
            linear("output", "Output", "tower", IMAGE_WIDTH, f.width, bias=True),
            norm("norm", "Final"),
        ),
    ),
    heads={"ForCausalLM": BIASED_LANGUAGE_MODEL, "Model": NO_HEAD},
)
