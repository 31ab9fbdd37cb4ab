"""Arithmetic with a name under each factor: 12 layers × 768 width × 2,304 (3 × width).

A factor's key is its size in the settings' own keys, such as `kv_heads × head_dim`. The page lights
up the settings that it mentions, and the picture's edges that have the same key.

A drag changes the numbers and seldom the sum that they stand in. So a sum is laid out once, with a
hole for each size, and each step only fills the holes.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

from ..model import dimensions
from ..model.expressions import Expr, Field, Values
from ..model.inventory import Tensor
from ..model.layers import Role, Site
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
    number: str
    """Its digits, or a hole that a `Namer` fills."""
    name: str = ""
    key: str = ""
    term: str = ""
    """An entry of static/js/glossary.js, besides those that the key names."""


Product = tuple[Factor, ...]
Sum = tuple[tuple[Factor, tuple[Product, ...]], ...]
"""For each number of copies, the products that one copy adds up."""


class Namer:
    """For the tensors of one inventory. It names each size once, and gives each value a hole."""

    def __init__(self) -> None:
        self._named: dict[tuple[Expr[int], Field[Values] | None], Factor] = {}
        self._holes: dict[int, str] = {}

    def shape(self, tensor: Tensor) -> Product:
        if not (tensor.origin and tensor.shape):
            return tuple(Factor(self.hole(size)) for size in tensor.shape or (1,))
        spec, values = tensor.origin
        factors, tower = [], spec.repeat.scope
        for size in spec.sizes:
            if not (factor := self._named.get((size, tower))):
                factor = _size(self.hole(values[size]), size, dimensions.name(size, values), tower)
                self._named[size, tower] = factor
            factors.append(factor)
        if spec.fused and (last := factors[-1]).name:
            factors[-1] = Factor(last.number, f"{last.name}, for Q, K, V", last.key, "qkv")
        return tuple(factors)

    def hole(self, value: int) -> str:
        return self._holes.setdefault(value, f"{{{len(self._holes)}:,}}")

    def html(self, found: Sum) -> Markup:
        return _layout(found).fill(*self._holes)


@lru_cache(maxsize=256)
def _size(hole: str, size: Expr[int], formula: str, tower: Field[Values] | None) -> Factor:
    follows = isinstance(size, Field) and size.name != formula
    key = f"{size} = {formula}" if follows else formula
    return Factor(hole, _in_words(formula), _scoped(key, tower))


def copies(tensor: Tensor) -> Factor:
    if tensor.origin and isinstance(depth := tensor.origin[0].repeat.depth, Field):
        spec, values = tensor.origin
        count, out_of = tensor.count, values[depth]
        if count == out_of or (spec.repeat.where and count == (tensor.layers or 0).bit_count()):
            return _layers(count, out_of, depth, spec.repeat.scope)
    return Factor(exact(tensor.count), "copies" * (tensor.count > 1))


@lru_cache(maxsize=64)
def _layers(count: int, out_of: int, depth: Field[int], tower: Field[Values] | None) -> Factor:
    name, key = _in_words(depth.name), _scoped(depth.name, tower)
    if count == out_of:
        return Factor(exact(count), name.removesuffix("s" * (count == 1)), key)
    return Factor(exact(count), f"of {exact(out_of)} {name}", key)


def _scoped(key: str, tower: Field[Values] | None) -> str:
    """A tower's width is not the setting of that name."""
    return f"tower {tower.name}:{key.replace(' ', '')}" if tower else key


def _in_words(formula: str) -> str:
    """Empty for a size that is only a number."""
    words = [
        _WORDS.get(word) or (SETTINGS[word].label.lower() if word in SETTINGS else word)
        for word in formula.split()
    ]
    return " ".join(words).replace("_", " ") if formula.lower().islower() else ""


def tensor_html(tensor: Tensor, namer: Namer) -> Markup:
    return namer.html(((copies(tensor), (namer.shape(tensor),)),))


def tensors_html(tensors: Sequence[Tensor], namer: Namer) -> Markup:
    if not _has_many_matrices(tensors):
        groups: dict[Factor, list[Tensor]] = {}
        for tensor in tensors:
            groups.setdefault(copies(tensor), []).append(tensor)
        products = [_products(group, namer) for group in groups.values()]
        if sum(map(len, products)) <= MOST_PRODUCTS:
            return namer.html(tuple(zip(groups, products, strict=True)))
    return join(f"the sum of {len(tensors)} kinds of tensor")


def _has_many_matrices(tensors: Sequence[Tensor]) -> bool:
    """Asked before any is named, since a tower may have dozens."""
    sizes: set[tuple[int, ...]] = set()
    for tensor in tensors if len(tensors) > MOST_PRODUCTS else ():
        if len(tensor.shape) > 1:
            sizes.add((tensor.count, *sorted(tensor.shape)))
        if len(sizes) > MOST_PRODUCTS:
            return True
    return False


def _products(tensors: list[Tensor], namer: Namer) -> tuple[Product, ...]:
    """Beside matrices, the vectors are just added up."""
    matrices = [tensor for tensor in tensors if len(tensor.shape) > 1]
    products = _merged(*[(namer.shape(t), t.role, t.site) for t in matrices or tensors])
    if 0 < len(matrices) < len(tensors):
        vectors = [tensor for tensor in tensors if len(tensor.shape) < 2]
        name = "biases" if all("bias" in tensor.name for tensor in vectors) else "vectors"
        total = sum(prod(tensor.shape) for tensor in vectors)
        products += ((Factor(namer.hole(total), name, term=name),),)
    return products


@lru_cache(maxsize=256)
def _merged(*tensors: tuple[Product, Role, Site | None]) -> tuple[Product, ...]:
    """Tensors of one size share a product, which starts with how many they are."""
    alike: dict[Product, tuple[Product, Role, list[Site | None]]] = {}
    for shape, role, site in tensors:
        alike.setdefault(tuple(sorted(shape)), (shape, role, []))[2].append(site)
    products = []
    for shape, role, sites in alike.values():
        several = _matrices(role, sites) if len(shape) > 1 else _vectors(role, sites)
        products.append((several, *shape) if len(sites) > 1 else shape)
    return tuple(products)


def _matrices(role: Role, sites: list[Site | None]) -> Factor:
    """2 K, V; 3 gate, up, down"""
    names = [site.term.rpartition(".")[2] if site else "" for site in sites]
    listed = ", ".join(_INITIALS.get(name, name.replace("_", " ")) for name in names)
    if len(names) > MOST_NAMES or len(set(names)) < len(names):
        listed = "matrices"
    term = {"attention": "qkv", "ffn": "up_down", "experts": "up_down"}.get(role, "")
    return Factor(exact(len(sites)), listed, term=term)


def _vectors(role: Role, sites: list[Site | None]) -> Factor:
    """4 scales, biases"""
    kinds = {site and site.kind for site in sites}
    listed = "scales, biases" if "norm_bias" in kinds else "scales"
    if not kinds <= {"norm_scale", "norm_bias"}:
        listed = "vectors"
    return Factor(exact(len(sites)), listed, term="scales" if role == "norm" else "vectors")


@lru_cache(maxsize=256)
def _layout(found: Sum) -> Markup:
    """Lines break between products, so each sign and bracket is kept with one."""
    spans: list[Markup] = []
    for times, products in found:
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


def _product_html(before: str, factors: Product, after: str) -> Markup:
    return el("span", before, join(map(_factor_html, factors), separator=" × "), after)


@lru_cache(maxsize=256)
def _factor_html(factor: Factor) -> Markup:
    number, name, key, term = factor
    defined = {"data_factor": key or None, "data_term": term or None} if name else {}
    return el("var", number, name and (" ", el("small", name)), **defined)
