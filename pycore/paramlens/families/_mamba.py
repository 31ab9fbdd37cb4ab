"""How the Mambas and their hybrids size a mixer."""

from ..model.blocks.compose import Block, group, layers, norm
from ..model.blocks.decoder import FINAL_NORM
from ..model.blocks.embeddings import TOKENS
from ..model.config import Config, refuse
from ..model.family import USUAL_RULES, Divides
from ..model.fields import Fields, Flag, Read, Size
from ..model.settings import MILLION
from ..model.values import Follows
from ..numerals import exact

EXPANDED = Follows(lambda v: v["expand"] * v["width"])
HEADS_SIDE_BY_SIDE = {
    "mixer_heads": Follows(lambda v: v["ssm_heads"]),
    "mixer_width": Follows(lambda v: v["ssm_heads"] * v["ssm_head_dim"]),
}
"""A Mamba-2 mixer whose width owes nothing to the model's."""
MIXER_KEYS = {
    "state": Size("mamba_d_state", 256),
    "conv": Size("mamba_d_conv", 4),
    "mixer_bias": Flag("mamba_proj_bias", False),
    "conv_bias": Flag("mamba_conv_bias", True),
}
"""As the hybrids spell them."""
EXPAND, GROUPS = Size("mamba_expand", 2), Size("mamba_n_groups", 1)
HEADS, HEAD_DIM = Size("mamba_n_heads", 128), Size("mamba_d_head", 0)
WHOLE_HEADS = (*USUAL_RULES, Divides("ssm_head_dim", "width", unless="heads_need_expansion"))
"""The rules that go with `heads_that_fill`."""


def pure(mixer: Block) -> Block:
    """A model with no attention and no feed-forward."""
    return group(TOKENS, layers(mixer, norm("mixer_norm", "Before the mixer")), FINAL_NORM)


def size_of(config: Config, field: Size) -> int:
    """A size with a plain default, for checks made while reading."""
    default = field.default if isinstance(field.default, int) else 0
    return config.size(field.names, default)


def step_rank(name: str, width: Size) -> Read:
    """A saved config holds the number that "auto" stood for, which still follows the width."""

    def read(config: Config) -> int | Follows:
        if config.get(name) not in (None, "auto"):
            rank = config.size(name, 0)
            if rank != -(-size_of(config, width) // 16):
                return rank
        return Follows(lambda v: -(-v["width"] // 16))

    return Read(read)


def head_size(config: Config, inner: int, heads: Size, head_dim: Size) -> int:
    """The heads must make up the mixer's width exactly. A default of 0 stands for "auto"."""
    size, rest = divmod(inner, size_of(config, heads))
    given = 0 if config.get(head_dim.names) == "auto" else size_of(config, head_dim)
    if rest or given not in (0, size) or size > MILLION:
        refuse(
            f"The config's {heads.names} × {head_dim.names} must equal its mixer's width, "
            f"{exact(inner)}."
        )
    return size


def heads_that_fill(width: Size, expand: Size, heads: Size, head_dim: Size) -> Fields:
    """A Mamba-2 mixer of expand × width, with as many heads as that takes."""

    def size(config: Config) -> int:
        return head_size(config, size_of(config, expand) * size_of(config, width), heads, head_dim)

    return {
        "expand": expand,
        "ssm_head_dim": Read(size),
        # Where only the expanded width divides, no rule can say so; edits round up to a whole head.
        "heads_need_expansion": Read(lambda c: 1 if size_of(c, width) % size(c) else None),
        "mixer_heads": Follows(lambda v: -(-v["expand"] * v["width"] // v["ssm_head_dim"])),
        "mixer_width": Follows(lambda v: v["mixer_heads"] * v["ssm_head_dim"]),
    }
