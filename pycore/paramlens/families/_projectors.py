"""What many types put between a tower and their language model."""

from ..model import fields as f
from ..model.blocks.compose import group, linear, norm
from ..model.blocks.towers import IMAGE_WIDTH
from ..model.config import Config
from ..model.draft import Draft, section
from ..model.expressions import Amount, Field
from ..model.family import Family
from ..model.layers import Block
from ..model.readers import Read
from ..model.registry import Names

image_output, audio_output = Field[int]("image_output"), Field[int]("audio_output")
"""The numbers for each token that a projector ends at."""
projector_width, projector_bias = Field[int]("projector_width"), Field[int]("projector_bias")
merge_side = Field[int]("merge_side")
"""A square of this many patches each way becomes one token."""
SQUARE_WIDTH = IMAGE_WIDTH * merge_side * merge_side


def input_norm(size: Amount) -> Block:
    return norm("norm", "Input norm", size, "layer", of="leading")


def two_matrices(
    inputs: Amount, inner: Amount = f.width, outputs: Amount = f.width, bias: Amount = True
) -> Block:
    return group(
        linear("input", "Input", "tower", inputs, inner, bias),
        linear("output", "Output", "tower", inner, outputs, bias),
    )


def with_output(family: Family, field: Field[int], home: str, key: Names) -> Family:
    """`field` is `key` in the section `home`. If it is the model's width, it follows edits."""

    def read(config: Config) -> Amount:
        stated = config.section(home).size(key)
        is_flat = config.get("text_config") is None and config.knows("num_hidden_layers")
        width = (config if is_flat else config.section("text_config")).size("hidden_size")
        return f.width if stated == width else stated

    def write(draft: Draft) -> None:
        if family.write:
            family.write(draft)
        if draft.changed(field):
            beside_text = draft.model.family.text_section.rpartition(".")[0]
            own = section(draft.data, f"{beside_text}.{home}")
            for name in [key] if isinstance(key, str) else key:
                own[name] = draft.values[field]

    return family.changed(fields={field: Read(read)}, write=write)
