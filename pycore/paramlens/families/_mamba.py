"""How the Mambas and their hybrids size a mixer."""

from ..model import fields as f
from ..model.blocks.compose import group, layers, norm_before
from ..model.blocks.decoder import FINAL_NORM, token_table
from ..model.config import Config, refuse
from ..model.draft import Draft
from ..model.expressions import Amount, Field, ceil_div
from ..model.family import USUAL_RULES, Divides
from ..model.layers import Block
from ..model.readers import Fields, Flag, Read, Size
from ..model.settings import MILLION
from ..numerals import exact

EXPANDED = f.expand * f.width
HEADS_SIDE_BY_SIDE: Fields = {
    f.mixer_heads: f.ssm_heads,
    f.mixer_width: f.ssm_heads * f.ssm_head_dim,
}
"""A Mamba-2 mixer whose width owes nothing to the model's."""
MIXER_KEYS: Fields = {
    f.state: Size("mamba_d_state"),
    f.conv: Size("mamba_d_conv"),
    f.mixer_bias: Flag("mamba_proj_bias"),
    f.conv_bias: Flag("mamba_conv_bias"),
}
"""As the hybrids spell them."""
HEAD_KEYS = ("mamba_n_heads", "mamba_d_head")
_needs_expansion = Field[int]("heads_need_expansion")
WHOLE_HEADS = (*USUAL_RULES, Divides(f.ssm_head_dim.name, f.width.name, _needs_expansion.name))
"""The rules that go with `heads_that_fill`."""


def pure(mixer: Block) -> Block:
    """A model with no attention and no feed-forward."""
    layer = layers(mixer, norm_before("leading", "mixer_norm", "Before the mixer"))
    return group(token_table(), layer, FINAL_NORM)


def step_rank(name: str) -> Read:
    """A saved config holds the number that "auto" stood for, which still follows the width."""

    def read(config: Config) -> Amount:
        if config.get(name) not in (None, "auto"):
            rank = config.size(name)
            if rank != -(-config.size("hidden_size") // 16):
                return rank
        return ceil_div(f.width, 16)

    return Read(read, name)


HYBRID_MAMBA: Fields = {
    **MIXER_KEYS,
    f.positions: "none",
    f.expand: Size("mamba_expand"),
    f.mixer_width: EXPANDED,
    f.step_rank: step_rank("mamba_dt_rank"),
}
"""The first Mamba's mixer, in a hybrid that needs no other sense of position."""


def usually_the_width(name: str) -> Read:
    """A size that follows the width if it is null or, as in a saved config, equal to it."""

    def read(config: Config) -> Amount:
        is_width = config.is_null(name) or config.size(name) == config.size("hidden_size")
        return f.width if is_width else config.size(name)

    return Read(read, name)


def head_size(config: Config, inner: int, heads: str, head_dim: str) -> int:
    """The heads must make up the mixer's width exactly."""
    size, rest = divmod(inner, config.size(heads))
    is_auto = config.data.get(head_dim, config.default(head_dim, "auto")) == "auto"
    if rest or not (is_auto or config.size(head_dim) == size) or size > MILLION:
        refuse(f"The config's {heads} × {head_dim} must equal its mixer's width, {exact(inner)}.")
    return size


def heads_that_fill(expand: str, heads: str, head_dim: str) -> Fields:
    """A Mamba-2 mixer of expand × width, with as many heads as that takes."""

    def size(config: Config) -> int:
        return head_size(config, config.size(expand) * config.size("hidden_size"), heads, head_dim)

    return {
        f.expand: Size(expand),
        f.ssm_head_dim: Read(size),
        # Where only the expanded width divides, no rule can say so; edits round up to a whole head.
        _needs_expansion: Read(lambda c: 1 if c.size("hidden_size") % size(c) else None),
        f.mixer_heads: ceil_div(EXPANDED, f.ssm_head_dim),
        f.mixer_width: f.mixer_heads * f.ssm_head_dim,
    }


HYBRID_MAMBA2: Fields = {
    **MIXER_KEYS,
    **heads_that_fill("mamba_expand", *HEAD_KEYS),
    f.mixer_groups: Size("mamba_n_groups"),
}


def write_heads(draft: Draft, keys: tuple[str, str] = HEAD_KEYS) -> None:
    if draft.has(f.mixer_heads):
        draft.put(keys[0], draft.values[f.mixer_heads])
        draft.put(keys[1], draft.values[f.ssm_head_dim])
        if draft.has(f.ssm_heads):
            draft.put("mamba_d_ssm", draft.values[f.mixer_width])
