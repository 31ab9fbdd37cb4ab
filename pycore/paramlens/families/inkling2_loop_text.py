"""Inkling 2 with middle layers that run several times, each pass handing messages to the next."""

from math import gcd

from ..model import fields as f
from ..model.blocks.compose import layers, weights
from ..model.blocks.decoder import stack
from ..model.config import Config, cannot_run
from ..model.draft import Constraint, Constraints, Draft
from ..model.expressions import Amount, Expr, Field
from ..model.layers import Block
from ..model.patterns import depth_of, first
from ..model.readers import Read
from .inkling2_text import LAYERS, inkling2_text, residual_query

_OLDER, _BLOCK = "loop_config", "n_layers_per_attn_res_block"
_start, _end = Field[int]("loop_start"), Field[int]("loop_end")
_rank, _passes = Field[int]("loop_gate_rank"), Field[int]("loop_passes")
_GATES = 4
"""One each for queries, keys, values and experts."""


def _loop_size(name: str) -> Read:
    return Read(lambda config: config.nested_size(_OLDER, name, f"loop_{name}"), f"loop_{name}")


def _bound(index: int, name: str) -> Read:
    """The loop takes up a change of depth. Where that leaves none, all but the first layer loop."""

    def read(config: Config) -> Expr[int]:
        start = config.nested_size(_OLDER, "core_start", "loop_layer_index_start")
        end, depth = (
            config.nested_size(_OLDER, "core_end", "loop_layer_index_end"),
            depth_of(config),
        )
        if not start <= end <= depth:
            cannot_run("Its loop lies outside its layers.")

        def bounds(layers: int) -> tuple[int, int]:
            last = end + layers - depth
            return (start, last) if last > start or layers == depth else (1, max(layers, 1))

        return Expr(lambda layers: bounds(layers)[index], f.layers)

    return Read(read, name)


def _write(draft: Draft) -> None:
    draft.drop(_OLDER)
    if isinstance(block := draft.get(_BLOCK), int):  # The loop must be whole blocks.
        draft.put(_BLOCK, gcd(block, draft.values[_start], draft.values[_end]))


def _constraints(draft: Draft) -> Constraints:
    if draft.values[f.layers] < 2:
        yield Constraint(f.layers, "its loop starts after the first layer", 2)


def _gates(name: str, label: str, inputs: Amount, outputs: Amount) -> Block:
    return weights(
        f"messages.{name}",
        f"Message gates: {label}",
        "other",
        _GATES,
        inputs,
        outputs,
        kind="matrix",
    )


_LOOP = layers(
    residual_query("messages", "Messages’ residual queries", _GATES),
    _gates("down", "down", 2 * f.width, _rank),
    _gates("forget", "forget", _rank, f.width),
    _gates("admit", "admit", _rank, f.width),
    where=Expr(first, _end) & ~Expr(first, _start),
)

inkling2_loop_text = inkling2_text.derive(
    "inkling2_loop_text",
    "Inkling 2 Loop",
    fields={
        _start: _bound(0, "loop_layer_index_start"),
        _end: _bound(1, "loop_layer_index_end"),
        _rank: _loop_size("gate_rank"),
        _passes: _loop_size("num_passes"),
        f.costs_withheld: "Its middle layers run several times and pass messages between runs, "
        "so we do not model its cache or its FLOPs.",
    },
    body=stack(LAYERS, _LOOP),
    write=_write,
    constraints=_constraints,
)
