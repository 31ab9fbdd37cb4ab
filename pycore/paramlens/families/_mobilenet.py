"""MobileNet-V5's 300M encoder. No config holds its sizes: they are part of its name in timm."""

from ..model.blocks.compose import (
    NOTHING,
    as_input,
    group,
    layers,
    linear,
    named,
    norm,
    only_in,
    weights,
    within,
)
from ..model.blocks.towers import kernels
from ..model.expressions import expr
from ..model.layers import Block
from ..model.patterns import first

ARCHITECTURE = "mobilenetv5_300m_enc"


def _normed(name: str, label: str, *shape: int, bias: bool = False) -> Block:
    own = norm(f"{name}.norm", f"After the {label.lower()} filters", shape[-1], "rms")
    return group(kernels(name, label, *shape, bias=bias), own)


def _depthwise(name: str, label: str, side: int, channels: int) -> Block:
    return _normed(name, label, side, side, channels) if side else NOTHING


def _scale(width: int) -> Block:
    return weights("result_scale", "Result scale", "tower", width)


def _fused(inputs: int, width: int) -> Block:
    return group(
        _normed("up", "Widening", 3, 3, inputs, 4 * inputs),
        _normed("down", "Narrowing", 4 * inputs, width),
    )


def _bottleneck(inputs: int, ratio: int, width: int, before: int = 0, between: int = 0) -> Block:
    """It widens and narrows each position, with depthwise filters of these sides, if any."""
    inner = ratio * inputs
    return group(
        _depthwise("before", "First depthwise", before, inputs),
        _normed("up", "Widening", inputs, inner),
        _depthwise("between", "Second depthwise", between, inner),
        _normed("down", "Narrowing", inner, width),
        _scale(width),
    )


def _attention(width: int, heads: int, head_dim: int, pooled_by: int = 0) -> Block:
    """All heads share one key and one value."""
    attention = named(
        "attention",
        norm("norm", "Before attention", width, "rms"),
        linear("query", "Query", "tower", width, heads * head_dim, term="attention.query"),
        _depthwise("key_pooling", "Key pooling", pooled_by, width),
        linear("key", "Key", "tower", width, head_dim, term="attention.key"),
        _depthwise("value_pooling", "Value pooling", pooled_by, width),
        linear("value", "Value", "tower", width, head_dim, term="attention.value"),
        linear("output", "Output", "tower", heads * head_dim, width, term="attention.output"),
        _scale(width),
    )
    return within("attention", attention)


def _attending(width: int, heads: int, head_dim: int, pooled_by: int = 0) -> Block:
    return _attention(width, heads, head_dim, pooled_by) + within(
        "ffn", _bottleneck(width, 2, width)
    )


_RUNS = (
    (1, _fused(64, 128)),
    (2, _fused(128, 128)),
    (1, _bottleneck(128, 6, 256, 3, 5)),
    *((1, _bottleneck(256, 4, 256, side)) for side in (5, 3, 5, 3)),
    (1, _bottleneck(256, 6, 640, 5, 5)),
    (7, _bottleneck(640, 4, 640, 5)),
    (1, _bottleneck(640, 1, 640)),
    (14, _attending(640, 12, 64, pooled_by=3)),
    (1, _bottleneck(640, 6, 1280, 5, 5)),
    (19, _attending(1280, 16, 96)),
)
"""Each kind of layer in turn, and how many of it come in a row."""


def _stack() -> Block:
    blocks, start = [], 0
    for count, block in _RUNS:
        blocks.append(only_in(first(count) << start, named(f"from{start}", block)))
        start += count
    return layers(*blocks, depth=expr(start))


MOBILENET = group(
    as_input(_normed("stem", "Stem", 3, 3, 3, 64, bias=True)),
    _stack(),
    # The last two stages' outputs are fused.
    _normed("up", "Widening", 640 + 1280, 3840),
    _normed("down", "Narrowing", 3840, 2048),
    norm("final_norm", "Final", 2048, "rms"),
)
