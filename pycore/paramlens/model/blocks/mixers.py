"""What stands in for attention in state-space, linear-attention and convolutional layers."""

from .. import fields as f
from ..expressions import Amount
from ..layers import LAST, Block, TensorKind
from .compose import NOTHING, group, linear, norm, sited, state, weights, when

MIXER, ATTENDS = "linear_attention", "full_attention"
KINDS = {MIXER: MIXER, ATTENDS: ATTENDS, "mamba": MIXER, "attention": ATTENDS}
"""Each word that a config may use for a kind of layer, older ones included."""
ATTENTION_SETTINGS = (f.heads, f.kv_heads, f.head_dim, f.qkv_bias, f.output_bias)
"""They would do nothing in a hybrid that has no attention layers."""


def mixer_projection(
    name: str, label: str, inputs: Amount, outputs: Amount, bias: Amount = 0
) -> Block:
    return linear(f"mixer.{name}", label, "state_space", inputs, outputs, bias)


def mixer_output(inputs: Amount, bias: Amount = 0) -> Block:
    return sited(mixer_projection("output", "Output", inputs, f.width, bias), step=LAST)


def mixer_weights(name: str, label: str, *shape: Amount, kind: TensorKind = "other") -> Block:
    return weights(f"mixer.{name}", label, "state_space", *shape, kind=kind)


def convolution(channels: Amount, bias: Amount = f.conv_bias, kept: Amount = f.conv) -> Block:
    """Each channel has a filter of its own, and `kept` past inputs."""
    return group(
        mixer_weights("conv.weight", "Convolution filters", channels, f.conv, kind="matrix"),
        when(bias, mixer_weights("conv.bias", "Convolution bias", channels, kind="bias")),
        state("convolution", channels * kept),
    )


def mixer_norm(size: Amount, name: str = "norm", label: str = "In the mixer") -> Block:
    return norm(f"mixer.{name}", label, size, of="mixer")


def mamba_mixer(norms: Block = NOTHING) -> Block:
    inner = f.mixer_width
    return group(
        mixer_projection("input", "Input", f.width, 2 * inner, f.mixer_bias),
        convolution(inner),
        mixer_projection("selection", "Selection", inner, f.step_rank + 2 * f.state),
        mixer_projection("step", "Step size", f.step_rank, inner, bias=True),
        mixer_weights("decay", "Decay rates", inner, f.state),
        mixer_weights("skip", "Skip weights", inner),
        norms,
        mixer_output(inner, f.mixer_bias),
        state("recurrent", inner * f.state),
    )


def mamba2_mixer(output_bias: Amount = f.mixer_bias, normed: Amount = True) -> Block:
    inner = f.mixer_width
    convolved = inner + 2 * f.mixer_groups * f.state
    return group(
        mixer_projection(
            "input", "Input", f.width, inner + convolved + f.mixer_heads, f.mixer_bias
        ),
        convolution(convolved),
        mixer_weights("step.bias", "Step size bias", f.mixer_heads, kind="bias"),
        mixer_weights("decay", "Decay rates", f.mixer_heads),
        mixer_weights("skip", "Skip weights", f.mixer_heads),
        when(normed, mixer_norm(inner)),
        mixer_output(inner, output_bias),
        state("recurrent", inner * f.state),
    )


_VALUES = f.ssm_heads * f.ssm_head_dim
_QKV = 2 * f.mixer_key_heads * f.state + _VALUES
GATED_DELTA_NET = group(
    mixer_projection("qkv", "Query, key and value", f.width, _QKV),
    mixer_projection("gate", "Output gate", f.width, _VALUES),
    mixer_projection("rates", "Write and decay", f.width, 2 * f.ssm_heads),
    convolution(_QKV, bias=False),
    mixer_weights("step.bias", "Step size bias", f.ssm_heads, kind="bias"),
    mixer_weights("decay", "Decay rates", f.ssm_heads),
    mixer_norm(f.ssm_head_dim),
    mixer_output(_VALUES),
    state("recurrent", _VALUES * f.state),
)
"""The ssm_ settings describe its values. A key's size is the state that each channel keeps."""


def delta_attention(low_rank: bool) -> Block:
    """Kimi's gated delta net, in which each channel of a key fades at a rate of its own."""

    def gate(name: str, label: str) -> Block:
        if not low_rank:
            return mixer_projection(name, label, f.width, _VALUES)
        latent = mixer_projection(f"{name}_latent", f"{label} latent", f.width, f.ssm_head_dim)
        return sited(latent, term="mixer.latent") + mixer_projection(
            name, label, f.ssm_head_dim, _VALUES
        )

    return group(
        mixer_projection("qkv", "Query, key and value", f.width, 3 * _VALUES),
        convolution(3 * _VALUES, bias=False),
        mixer_projection("write_gate", "Write gate", f.width, f.ssm_heads),
        gate("forget_gate", "Forget gate"),
        mixer_weights("step.bias", "Step size bias", _VALUES, kind="bias"),
        mixer_weights("decay", "Decay rates", f.ssm_heads),
        gate("gate", "Output gate"),
        mixer_norm(f.ssm_head_dim),
        mixer_output(_VALUES),
        state("recurrent", _VALUES * f.ssm_head_dim),
    )


SHORT_CONVOLUTION = group(
    mixer_projection("input", "Input", f.width, 3 * f.width, f.conv_bias),
    convolution(f.width),
    mixer_output(f.width, f.conv_bias),
)
