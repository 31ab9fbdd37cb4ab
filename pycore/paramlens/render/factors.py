"""Arithmetic with a name under each factor: 12 layers × 768 width × 2,304 (3 × width).

A factor's key is its size in the settings' own keys, such as `kv_heads × head_dim`. The page lights
up the settings that it mentions, and the picture's edges that have the same key.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

from ..model import dimensions
from ..model.expressions import Expr, Field
from ..model.inventory import Tensor
from ..model.settings import SETTINGS
from ..numerals import exact
from .markup import Markup, el, join

MOST_PRODUCTS = 8
"""A longer sum is easier to follow as the tensors' own rows."""
MOST_NAMES = 4
_WORDS = {
    "ffn": "FFN width",
    "kv_heads": "KV heads",
    "kv_rank": "KV rank",
    "nope_dim": "plain size",
    "rope_dim": "rotary size",
    "value_dim": "value size",
}
_INITIALS = {"query": "Q", "key": "K", "value": "V"}


class Factor(NamedTuple):
    value: int
    name: str = ""
    key: str = ""
    term: str = ""
    """An entry of static/js/glossary.js, besides those that the key names."""


class Namer:
    """For the tensors of one inventory. It names each size once, to keep a drag quick."""

    def __init__(self) -> None:
        self._named: dict[tuple[Expr[int], int], Factor] = {}

    def shape(self, tensor: Tensor) -> tuple[Factor, ...]:
        if not (tensor.origin and tensor.shape):
            return tuple(map(Factor, tensor.shape or (1,)))
        spec, values = tensor.origin
        factors = []
        for size in spec.sizes:
            if not (factor := self._named.get((size, id(values)))):
                formula = dimensions.name(size, values)
                follows = isinstance(size, Field) and size.name != formula
                key = f"{size} = {formula}" if follows else formula
                factor = Factor(values[size], _in_words(formula), _scoped(key, tensor))
                self._named[size, id(values)] = factor
            factors.append(factor)
        if spec.fused and (last := factors[-1]).name:
            factors[-1] = last._replace(name=f"{last.name}, for Q, K, V", term="qkv")
        return tuple(factors)


def copies(tensor: Tensor) -> Factor:
    if tensor.origin and isinstance(depth := tensor.origin[0].repeat.depth, Field):
        spec, values = tensor.origin
        name, key = _in_words(depth.name), _scoped(depth.name, tensor)
        if tensor.count == values[depth]:
            return Factor(tensor.count, name.removesuffix("s" * (tensor.count == 1)), key)
        if spec.repeat.where and tensor.count == (tensor.layers or 0).bit_count():
            return Factor(tensor.count, f"of {exact(values[depth])} {name}", key)
    return Factor(tensor.count, "copies" * (tensor.count > 1))


def _scoped(key: str, tensor: Tensor) -> str:
    """A tower's width is not the setting of that name."""
    if not (tensor.origin and (tower := tensor.origin[0].repeat.scope)):
        return key
    return f"tower {tower.name}:{key.replace(' ', '')}"


@lru_cache(maxsize=256)
def _in_words(formula: str) -> str:
    """Empty for a size that is only a number."""
    words = [
        _WORDS.get(word) or (SETTINGS[word].label.lower() if word in SETTINGS else word)
        for word in formula.split()
    ]
    return " ".join(words).replace("_", " ") if formula.lower().islower() else ""


Sum = dict[Factor, list[tuple[Factor, ...]]]
"""For each number of copies, the products that one copy adds up."""


def sum_of(tensors: Iterable[Tensor], namer: Namer) -> Sum:
    groups: dict[Factor, list[Tensor]] = {}
    for tensor in tensors:
        groups.setdefault(copies(tensor), []).append(tensor)
    return {times: _products(group, namer) for times, group in groups.items()}


def _products(tensors: list[Tensor], namer: Namer) -> list[tuple[Factor, ...]]:
    """Tensors of one size share a product. Beside matrices, the vectors are just added up."""
    matrices = [tensor for tensor in tensors if len(tensor.shape) > 1]
    alike: dict[tuple[Factor, ...], tuple[tuple[Factor, ...], list[Tensor]]] = {}
    for tensor in matrices or tensors:
        shape = namer.shape(tensor)
        alike.setdefault(tuple(sorted(shape)), (shape, []))[1].append(tensor)
    products = [
        (Factor(len(same), _kinds(same), term=_term(same[0])), *shape) if len(same) > 1 else shape
        for shape, same in alike.values()
    ]
    if matrices and (vectors := [tensor for tensor in tensors if len(tensor.shape) < 2]):
        name = "biases" if all("bias" in tensor.name for tensor in vectors) else "vectors"
        products.append((Factor(sum(prod(tensor.shape) for tensor in vectors), name, term=name),))
    return products


def _term(tensor: Tensor) -> str:
    if len(tensor.shape) < 2:
        return "scales" if tensor.role == "norm" else "vectors"
    return {"attention": "qkv", "ffn": "up_down", "experts": "up_down"}.get(tensor.role, "")


def _kinds(tensors: list[Tensor]) -> str:
    """K, V; gate, up, down; scales, biases"""
    sites = [tensor.site for tensor in tensors]
    if len(tensors[0].shape) < 2:
        kinds = {site and site.kind for site in sites}
        if not kinds <= {"norm_scale", "norm_bias"}:
            return "vectors"
        return "scales, biases" if "norm_bias" in kinds else "scales"
    names = [site.term.rpartition(".")[2] if site else "" for site in sites]
    if len(names) > MOST_NAMES or len(set(names)) < len(names):
        return "matrices"
    return ", ".join(_INITIALS.get(name, name.replace("_", " ")) for name in names)


def tensor_html(tensor: Tensor, namer: Namer) -> Markup:
    return _sum_html({copies(tensor): [namer.shape(tensor)]})


def tensors_html(tensors: Sequence[Tensor], namer: Namer) -> Markup:
    # Counted before any is named, since a tower may have dozens.
    sizes = {(t.count, *sorted(t.shape)) for t in tensors if len(t.shape) > 1}
    found = sum_of(tensors, namer) if len(sizes) <= MOST_PRODUCTS else None
    if found is None or sum(map(len, found.values())) > MOST_PRODUCTS:
        return join(f"the sum of {len(tensors)} kinds of tensor")
    return _sum_html(found)


def _sum_html(found: Sum) -> Markup:
    """Lines break between products, so each sign and bracket is kept with one."""
    spans: list[Markup] = []
    for times, products in found.items():
        is_repeated = bool(times.name)
        bracketed = is_repeated and len(products) > 1
        for index, factors in enumerate(products):
            before = "+ " if spans else ""
            if is_repeated and not index:
                spans.append(_product_html(before, (times,), " × (" if bracketed else " ×"))
                before = ""
            closes = bracketed and index == len(products) - 1
            spans.append(_product_html(before, factors, " )" if closes else ""))
    return join(spans, separator=" ")


@lru_cache(maxsize=256)
def _product_html(before: str, factors: tuple[Factor, ...], after: str) -> Markup:
    return el("span", before, join(map(_factor_html, factors), separator=" × "), after)


@lru_cache(maxsize=256)
def _factor_html(factor: Factor) -> Markup:
    value, name, key, term = factor
    defined = {"data_factor": key or None, "data_term": term or None} if name else {}
    return el("var", exact(value), name and (" ", el("small", name)), **defined)
