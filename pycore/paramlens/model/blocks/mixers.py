"""What stands in for attention in state-space, linear-attention and convolutional layers.

All read width and conv. The Mambas also read state, mixer_width, mixer_bias and conv_bias.
"""

from ..values import Values
from .compose import NOTHING, Amount, Block, group, linear, norm, weights, when


def _projection(name: str, label: str, inputs: Amount, outputs: Amount, bias: Amount = 0) -> Block:
    return linear(f"mixer.{name}", label, "state_space", inputs, outputs, bias)


def _weights(name: str, label: str, *shape: Amount) -> Block:
    return weights(f"mixer.{name}", label, "state_space", *shape)


def _convolution(channels: Amount, bias: Amount = "conv_bias") -> Block:
    """Each channel has a filter of its own."""
    return group(
        _weights("conv.weight", "Convolution filters", channels, "conv"),
        when(bias, _weights("conv.bias", "Convolution bias", channels)),
    )


def _output_norm(size: Amount) -> Block:
    return norm("mixer.norm", "In the mixer", size)


def mamba(norms: Block = NOTHING) -> Block:
    """Also reads step_rank."""
    return group(
        _projection("input", "Input", "width", lambda v: 2 * v["mixer_width"], "mixer_bias"),
        _convolution("mixer_width"),
        _projection(
            "selection", "Selection", "mixer_width", lambda v: v["step_rank"] + 2 * v["state"]
        ),
        _projection("step", "Step size", "step_rank", "mixer_width", bias=True),
        _weights("decay", "Decay rates", "mixer_width", "state"),
        _weights("skip", "Skip weights", "mixer_width"),
        norms,
        _projection("output", "Output", "mixer_width", "width", "mixer_bias"),
    )


def mamba2(output_bias: Amount = "mixer_bias", normed: Amount = True) -> Block:
    """Also reads mixer_heads, and groups: the sets of state inputs and outputs that they share."""

    def convolved(v: Values) -> int:
        return int(v["mixer_width"] + 2 * v["groups"] * v["state"])

    def projected(v: Values) -> int:
        return int(v["mixer_width"] + convolved(v) + v["mixer_heads"])

    return group(
        _projection("input", "Input", "width", projected, "mixer_bias"),
        _convolution(convolved),
        _weights("step.bias", "Step size bias", "mixer_heads"),
        _weights("decay", "Decay rates", "mixer_heads"),
        _weights("skip", "Skip weights", "mixer_heads"),
        when(normed, _output_norm("mixer_width")),
        _projection("output", "Output", "mixer_width", "width", output_bias),
    )


def _delta_values(v: Values) -> int:
    return int(v["ssm_heads"] * v["ssm_head_dim"])


def _delta_qkv(v: Values) -> int:
    return int(2 * v["mixer_key_heads"] * v["state"] + _delta_values(v))


GATED_DELTA_NET = group(
    _projection("qkv", "Query, key and value", "width", _delta_qkv),
    _projection("gate", "Output gate", "width", _delta_values),
    _projection("rates", "Write and decay", "width", lambda v: 2 * v["ssm_heads"]),
    _convolution(_delta_qkv, bias=False),
    _weights("step.bias", "Step size bias", "ssm_heads"),
    _weights("decay", "Decay rates", "ssm_heads"),
    _output_norm("ssm_head_dim"),
    _projection("output", "Output", _delta_values, "width"),
)
"""The ssm_ settings describe its values. A key's size is the state that each channel keeps."""

SHORT_CONVOLUTION = group(
    _projection("input", "Input", "width", lambda v: 3 * v["width"], "conv_bias"),
    _convolution("width"),
    _projection("output", "Output", "width", "width", "conv_bias"),
)
