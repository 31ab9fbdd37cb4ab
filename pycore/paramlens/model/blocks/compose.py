"""The smallest blocks, and the ways to put blocks together."""

from collections.abc import Callable
from typing import Any

from ..inventory import Role, Tensor
from ..values import Values

Block = Callable[[Values], list[Tensor]]
"""Returns new tensors on every call: the blocks around it rename and repeat them in place."""
Amount = int | str | Callable[[Values], Any]
"""A number or a switch: itself, the name of a value, or a function of the values."""


def amount(v: Values, of: Amount) -> int:
    return of if isinstance(of, int) else v[of] if isinstance(of, str) else of(v)


def weights(name: str, label: str, role: Role, *shape: Amount) -> Block:
    """One tensor of any shape."""
    return lambda v: [Tensor(name, label, tuple([amount(v, size) for size in shape]), role)]


def linear(
    name: str, label: str, role: Role, inputs: Amount, outputs: Amount, bias: Amount = False
) -> Block:
    matrix, offset = (f"{name}.weight", f"{label} matrix"), (f"{name}.bias", f"{label} bias")

    def block(v: Values) -> list[Tensor]:
        size = amount(v, outputs)
        tensors = [Tensor(*matrix, (amount(v, inputs), size), role)]
        if amount(v, bias):
            tensors.append(Tensor(*offset, (size,), role))
        return tensors

    return block


def norm(name: str, label: str, size: Amount = "width", kind: str | None = None) -> Block:
    """A norm of `kind` (layer, rms or none), or else of the kind that the `norm` value names."""
    scale, offset = (f"{name}.weight", f"{label}, scale"), (f"{name}.bias", f"{label}, bias")
    tensors = {"layer": (scale, offset), "rms": (scale,), "none": ()}
    return lambda v: [Tensor(*t, (amount(v, size),), "norm") for t in tensors[kind or v["norm"]]]


def group(*blocks: Block) -> Block:
    return lambda v: [tensor for block in blocks for tensor in block(v)]


NOTHING = group()


def when(condition: Amount, block: Block, otherwise: Block = NOTHING) -> Block:
    return lambda v: block(v) if amount(v, condition) else otherwise(v)


def named(prefix: str, *blocks: Block, label: str = "", count: Amount = 1) -> Block:
    """The blocks under `prefix`, repeated by count alone: a million cost what twelve do."""
    inner = group(*blocks)

    def block(v: Values) -> list[Tensor]:
        copies = amount(v, count)
        tensors = inner(v) if copies else []
        for tensor in tensors:
            tensor.name = f"{prefix}.{tensor.name}"
            tensor.count *= copies
            if label:
                tensor.label = f"{label}: {tensor.label[0].lower()}{tensor.label[1:]}"
        return tensors

    return block


def layers(*blocks: Block, count: Amount = "layers") -> Block:
    """What every layer has or, with `count`, what that many of them have."""
    return named("layers.*", *blocks, count=count)


def using(block: Block, **changes: Amount) -> Block:
    """`block` with other values: `using(FEED_FORWARD, ffn="shared_ffn")`."""
    return lambda v: block(v.changed({key: amount(v, new) for key, new in changes.items()}))


def as_role(role: Role, *blocks: Block) -> Block:
    inner = group(*blocks)

    def block(v: Values) -> list[Tensor]:
        tensors = inner(v)
        for tensor in tensors:
            tensor.role = role
        return tensors

    return block


def tower(section: str, label: str, *blocks: Block) -> Block:
    """Blocks built from the values of the `Section` field called `section`; all of it is tower."""
    inner = as_role("tower", named(section, *blocks, label=label))
    return lambda v: inner(v[section])
