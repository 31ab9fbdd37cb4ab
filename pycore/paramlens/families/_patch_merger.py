"""The projector that joins a window of neighbouring patches into one token.

Reads `window`, a number of patches, from the vision section.
"""

from math import prod

from ..model.blocks.compose import Amount, Block, group, linear, norm
from ..model.config import Config
from ..model.fields import Fields, Read, Under
from ..model.values import Follows, Values
from ._image_encoders import image_width


def merged_width(v: Values) -> int:
    return image_width(v) * int(v["vision"]["window"])


def merger(normed: Amount, outputs: Amount, norm_kind: str = "layer") -> Block:
    return group(
        norm("norm", "Norm", normed, norm_kind),
        linear("input", "Input", "tower", merged_width, merged_width, bias=True),
        linear("output", "Output", "tower", merged_width, outputs, bias=True),
    )


def window_of(name: str) -> Read:
    """The patches in a window that is given as [height, width]."""

    def read(config: Config) -> int:
        sides = config.sizes(name, low=1)
        if sides is not None and len(sides) != 2:
            config.reject(name, "must hold a height and a width")
        return prod(sides or (2, 2))

    return Read(read)


def stated_output(name: str, default: int, text: Fields, section: str) -> dict[str, object]:
    """`image_output`, from vision_config. If it matches the width there, it keeps up with edits."""

    def read(config: Config) -> int | Follows:
        stated = config.section("vision_config").size(name, default)
        width = Under(section, text["width"]).read(config, "width")
        return Follows(lambda v: v["width"]) if stated == width else stated

    return {"image_output": Read(read)}
