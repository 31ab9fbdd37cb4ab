"""What the image and video encoders of Qwen and GLM share, and how they join a language model."""

from typing import NamedTuple

from ..model.blocks.attention import FUSED_ATTENTION
from ..model.blocks.compose import Block, layers, linear
from ..model.blocks.decoder import NORMS
from ..model.blocks.feed_forward import FEED_FORWARD
from ..model.blocks.heads import LANGUAGE_MODEL, NO_HEAD
from ..model.blocks.towers import ENCODER_STYLE, with_towers
from ..model.config import Config
from ..model.family import Family
from ..model.fields import Fields, Flag, Read, Section, Size
from ..model.values import Follows, Values
from ._patch_merger import stated_output

FIELDS = ENCODER_STYLE | {
    "layers": Size(("num_hidden_layers", "depth"), 32),
    "heads": 1,  # However many heads share the width, the tensors are the same.
    "channels": Size("in_channels", 3),
    "frames": Size("temporal_patch_size", 2),
    "patch": Size("patch_size", 14),
    "window_side": Size("spatial_merge_size", 2),
    "window": Follows(lambda v: v["window_side"] ** 2),
}
LAYERS = layers(FUSED_ATTENTION, FEED_FORWARD, NORMS)


def _patch_size(v: Values) -> int:
    return int(v["channels"] * v["frames"] * v["patch"] ** 2)


def video_patches(bias: bool) -> Block:
    """Each patch spans several frames."""
    return linear("patches", "Patch", "tower", _patch_size, "width", bias)


def _tied_at_either_level(config: Config) -> int:
    key, text = "tie_word_embeddings", config.section("text_config")
    return int(bool(text.find(key) and text.flag(key, False)) or config.flag(key, False))


TIED_AT_TOP = Flag("tie_word_embeddings", False)
TIED_AT_EITHER_LEVEL = Read(_tied_at_either_level)


class Vision(NamedTuple):
    fields: Fields
    """Read from vision_config."""
    blocks: Block
    """The tower and its projector, which ends at `image_output` numbers per token."""
    output: tuple[str, int] = ("out_hidden_size", 3584)
    """The key that states `image_output`, and its default."""

    def beside(
        self,
        text: Family,
        model_type: str,
        title: str,
        prefix: str,
        tied: object = TIED_AT_TOP,
        section: str = "text_config",
    ) -> Family:
        """`prefix` begins the names of transformers' classes."""
        fields = stated_output(*self.output, text.fields, section) | {
            "tied": tied,
            "vision": Section("vision_config", self.fields),
        }
        classes = {f"{prefix}ForConditionalGeneration": LANGUAGE_MODEL, f"{prefix}Model": NO_HEAD}
        return with_towers(model_type, title, text, fields, self.blocks, classes, section)
