"""The sum behind a count, written out so that a reader can check it."""

from collections.abc import Iterable

from ..model.inventory import Tensor
from ..model.parts import Part
from ..numerals import exact, times

MOST_TERMS = 10
"""A longer sum is easier to follow as the tensors' own rows."""


def of_tensor(tensor: Tensor) -> str:
    """12 × (768 × 2,304)"""
    return _copies(tensor.count, times(*tensor.shape))


def of_tensors(tensors: Iterable[Tensor]) -> str:
    """12 × (768 × 2,304 + 2,304 + 768 × 768 + 768)"""
    by_count: dict[int, dict[tuple[int, ...], int]] = {}
    for tensor in tensors:
        shapes = by_count.setdefault(tensor.count, {})
        shapes[tensor.shape] = shapes.get(tensor.shape, 0) + 1
    return " + ".join(_repeated(count, shapes) for count, shapes in by_count.items())


def of_part(part: Part) -> str:
    if part.reuses and not part.tensors:
        return f"shared with the embeddings: {of_tensor(part.reuses)}"
    if len({(tensor.count, tensor.shape) for tensor in part.tensors}) > MOST_TERMS:
        return f"the sum of {len(part.tensors)} kinds of tensor"
    return of_tensors(part.tensors)


def _repeated(count: int, shapes: dict[tuple[int, ...], int]) -> str:
    terms = (times(*shape) if n == 1 else times(n, *shape) for shape, n in shapes.items())
    return _copies(count, " + ".join(terms))


def _copies(count: int, inner: str) -> str:
    if count == 1:
        return inner
    return f"{exact(count)} × ({inner})" if " " in inner else f"{exact(count)} × {inner}"
