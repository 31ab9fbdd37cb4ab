"""DeBERTa v2 and v3."""

from ..model import fields as f
from ..model.blocks.attention import WIDTH_OVER_HEADS
from ..model.blocks.compose import as_input, group, layers, norm, unless, weights, when
from ..model.config import LARGEST, Config
from ..model.draft import Draft
from ..model.expressions import Amount, Field
from ..model.readers import Flag, Read, Size
from ._encoders import LAYER
from .deberta import (
    INPUTS,
    deberta,
    distances,
    position_projections,
    read_distances,
    talking_heads,
    write_deberta,
)

_shares_keys, _norms_distances = Field[int]("shares_keys"), Field[int]("norms_distances")
_kernel, _groups = Field[int]("kernel"), Field[int]("kernel_groups")


def _buckets(config: Config) -> Amount:
    buckets = config.size("position_buckets", 0, low=-LARGEST)
    return buckets if buckets > 0 else read_distances(config)


def _has_norm(config: Config) -> int:
    return int("layer_norm" in map(str.strip, config.text("norm_rel_ebd", "").lower().split("|")))


def _head_size(config: Config) -> Amount:
    """The output matrix is square, so no other size can run."""
    name = "attention_head_size"
    if config.get(name) is not None and config.size(name) * config.size(
        "num_attention_heads"
    ) != config.size("hidden_size"):
        config.reject(name, "must be hidden_size ÷ num_attention_heads")
    return WIDTH_OVER_HEADS


def _write(draft: Draft) -> None:
    write_deberta(draft)
    draft.update("attention_head_size", draft.values[f.width] // draft.values[f.heads])


_CONVOLUTION = group(
    weights(
        "neighbours.weight",
        "Convolution filters",
        "other",
        _kernel,
        f.width // _groups,
        f.width,
        kind="matrix",
    ),
    weights("neighbours.bias", "Convolution bias", "other", f.width, kind="bias"),
    norm("neighbours.norm", "After the convolution"),
)

deberta_v2 = deberta.derive(
    "deberta-v2",
    "DeBERTa v2",
    fields={
        f.head_dim: Read(_head_size),
        distances: Read(_buckets),
        _shares_keys: Flag("share_att_key", False),
        _norms_distances: Read(_has_norm),
        _kernel: Size("conv_kernel_size", low=0, default=0),
        _groups: Size("conv_groups", default=1),
    },
    without=[talking_heads],
    body=group(
        INPUTS,
        as_input(
            when(_norms_distances, norm("embedding.relative_norm", "On relative positions")),
            when(_kernel, _CONVOLUTION),
        ),
        layers(LAYER, unless(_shares_keys, position_projections(key_bias=True))),
    ),
    write=_write,
)
