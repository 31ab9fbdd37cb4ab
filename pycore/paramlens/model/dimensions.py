"""A size by the names of its factors: `width`, `3 × width`, `kv_heads × head_dim`."""

import operator
from typing import Any, NamedTuple

from .expressions import Constant, Expr, Field, Values, either, same


class Term(NamedTuple):
    times: int
    factors: tuple[Field[int], ...] = ()
    divisors: tuple[Field[int], ...] = ()

    def __str__(self) -> str:
        number = [f"{self.times:,}"] if self.times != 1 or not self.factors else []
        return " × ".join([*number, *(field.name for field in self.factors)])


def terms(size: Expr[int], values: Values) -> list[Term]:
    """A sum of products. Fields that follow others are replaced where that makes it simpler."""
    for divide in (True, False):
        found = _expanded(size, values, divide)
        if found and not any(term.divisors for term in found):
            return found
    return [Term(values[size])]


def name(size: Expr[int], values: Values) -> str:
    if isinstance(size, Field) and not isinstance(values.fields.get(size), Expr):
        return size.name  # Most sizes, on every step of a drag.
    return " + ".join(map(str, terms(size, values)))


def _expanded(size: Expr[Any], values: Values, divide: bool) -> list[Term] | None:
    """None if it is no sum of products. With `divide`, `heads × (width ÷ heads)` cancels."""
    if isinstance(size, Constant):
        return [Term(size.value)]
    if isinstance(size, Field):
        followed = values.fields.get(size)
        expanded = _expanded(followed, values, divide) if isinstance(followed, Expr) else None
        return expanded or [Term(1, (size,))]
    if size.op is same:
        return _expanded(size.args[0], values, divide)
    if size.op is either:
        return _expanded(size.args[1 if values[size.args[0]] else 2], values, divide)
    if size.op not in (operator.add, operator.mul, operator.floordiv):
        return None
    left, right = (_expanded(arg, values, divide) for arg in size.args)
    if left is None or right is None:
        return None
    if size.op is operator.add:
        return _collected(left + right)
    if size.op is operator.floordiv:
        whole, part = size.args
        if not (divide and isinstance(part, Field)) or values[whole] % values[part]:
            return None
        right = [Term(1, (), (part,))]
    return _collected([_product(one, other) for one in left for other in right])


def _product(one: Term, other: Term) -> Term:
    factors, divisors = [*one.factors, *other.factors], []
    for field in one.divisors + other.divisors:
        if field in factors:
            factors.remove(field)
        else:
            divisors.append(field)
    return Term(one.times * other.times, tuple(factors), tuple(divisors))


def _collected(found: list[Term]) -> list[Term]:
    if len(found) == 1:
        return found
    sums: dict[object, Term] = {}
    for term in found:
        key = (*sorted(map(id, term.factors)), None, *sorted(map(id, term.divisors)))
        sums[key] = term._replace(times=term.times + (sums[key].times if key in sums else 0))
    return list(sums.values())
