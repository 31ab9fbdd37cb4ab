"""RecurrentGemma, or Griffin: gated linear recurrences, and local attention in some layers."""

from ..model import fields as f
from ..model.blocks.compose import group, state
from ..model.blocks.decoder import HYBRID_NORMS
from ..model.blocks.mixers import convolution, mixer_output, mixer_projection, mixer_weights
from ..model.config import Config
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import Expr
from ..model.layers import Block
from ..model.patterns import Pattern
from ..model.readers import Read, Size
from ..model.windows import Window, size_in
from ._decoders import decoder
from ._mamba import usually_the_width

_BLOCK = f.mixer_width // f.heads


def _attention_layers(config: Config) -> Expr[int]:
    cycle = config.texts("block_types", ("recurrent", "attention")) or config.default("block_types")
    return Pattern((), tuple(cycle)).layers("attention")


def _gate(name: str, label: str) -> Block:
    """Each head's channels are gated from that head's alone."""
    return group(
        mixer_weights(
            f"{name}.weight", f"{label} matrices", f.heads, _BLOCK, _BLOCK, kind="matrix"
        ),
        mixer_weights(f"{name}.bias", f"{label} biases", f.heads, _BLOCK, kind="bias"),
    )


_RECURRENCE = group(
    mixer_projection("input", "Input", f.width, 2 * f.mixer_width, bias=True),
    convolution(f.mixer_width, bias=True, kept=f.conv - 1),
    _gate("write_gate", "Write gate"),
    _gate("forget_gate", "Forget gate"),
    mixer_weights("decay", "Decay rates", f.mixer_width),
    mixer_output(f.mixer_width, bias=True),
    state("recurrent", f.mixer_width),
)


def _constraints(draft: Draft) -> Constraints:
    if (channels := draft.values[f.mixer_width]) % draft.values[f.heads]:
        yield Constraint(f.heads, f"they must divide its recurrence’s {channels} channels")


recurrent_gemma = decoder.derive(
    "recurrent_gemma",
    "RecurrentGemma",
    fields={
        # The config's size is that of the gate and the up matrix together.
        f.ffn: Read(lambda config: config.size("intermediate_size", low=2, high=20_000_000) // 2),
        f.output_bias: 1,
        f.ffn_bias: 1,
        f.conv: Size("conv1d_width"),
        f.mixer_width: usually_the_width("lru_width"),
        f.attention_layers: Read(_attention_layers),
        f.context: 8192,  # What it was trained on.
        f.unlimited_context: 1,
    },
    mixer=_RECURRENCE,
    norms=HYBRID_NORMS,
    window=Window(size=size_in("attention_window_size")),
    write=lambda draft: draft.put("intermediate_size", 2 * draft.values[f.ffn]),
    constraints=_constraints,
)
