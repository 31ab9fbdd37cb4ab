"""Sizes as expressions over named fields, such as `kv_heads * head_dim`.

An expression is data, so one declaration gives both a number and the names behind it.
"""

import operator
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeVar

T = TypeVar("T")


class Expr(Generic[T]):
    """`op` applied to the values of `args`."""

    __slots__ = ("args", "compute", "op", "text")
    compute: Callable[["Values"], T]

    def __init__(self, op: Callable[..., T], *args: object, text: str = "other settings") -> None:
        self.op = op
        self.args = tuple(map(expr, args))
        self.text = text
        """What a setting with this value follows, as the page words it: "4 × width"."""
        self.compute = _compiled(op, self.args)

    def __add__(self, other: "Amount") -> "Expr[int]":
        return Expr(operator.add, self, other)

    def __radd__(self, other: int) -> "Expr[int]":
        return Expr(operator.add, other, self)

    def __sub__(self, other: "Amount") -> "Expr[int]":
        return Expr(operator.sub, self, other)

    def __mul__(self, other: "Amount") -> "Expr[int]":
        return Expr(operator.mul, self, other)

    def __rmul__(self, other: int) -> "Expr[int]":
        return Expr(operator.mul, other, self)

    def __floordiv__(self, other: "Amount") -> "Expr[int]":
        return Expr(operator.floordiv, self, other)

    # For sets of layers, which are bit masks.
    def __and__(self, other: "Amount") -> "Expr[int]":
        return Expr(operator.and_, self, other)

    def __invert__(self: "Expr[int]") -> "Expr[int]":
        return Expr(operator.invert, self)

    def equals(self, other: object) -> "Expr[int]":
        return Expr(operator.eq, self, other)

    def substituted(self, changes: Mapping["Field[Any]", object]) -> "Expr[T]":
        args = tuple(arg.substituted(changes) for arg in self.args)
        return self if args == self.args else Expr(self.op, *args)


class Constant(Expr[T]):
    __slots__ = ("value",)

    def __init__(self, value: T) -> None:
        self.value, self.args = value, ()
        self.compute = lambda values: value


class Field(Expr[T]):
    """A named value that a family provides. One that is named after a setting is editable."""

    __slots__ = ("default", "name")

    def __init__(self, name: str, default: T | None = None) -> None:
        self.name, self.args, self.text = name, (), "other settings"
        self.default = default
        """Its value in a family that does not provide it."""
        self.compute = operator.itemgetter(self)

    def substituted(self, changes: Mapping["Field[Any]", object]) -> Expr[T]:
        return expr(changes.get(self, self))

    def __repr__(self) -> str:
        return self.name


Amount = int | Expr[int]


class Values(dict[Expr[Any], Any]):
    """A model's fields. Each is computed when it is first asked for, so order does not matter."""

    def __init__(self, fields: Mapping[Field[Any], object], outer: "Values | None" = None) -> None:
        super().__init__([item for item in fields.items() if not isinstance(item[1], Expr)])
        self.fields = fields
        """Each field's value, or the expression that it follows."""
        self.outer = outer
        """Inside a tower, the values of the model that it belongs to."""

    @classmethod
    def on_demand(cls, fields: Mapping[Field[Any], object]) -> "Values":
        """Empty at first, so that its keys tell which fields have been read."""
        values = cls({})
        values.fields = fields
        return values

    if TYPE_CHECKING:

        def __getitem__(self, key: Expr[T]) -> T: ...

    def __missing__(self, key: Expr[Any]) -> object:
        value: object = key
        if type(key) is Field:
            value = self.fields[key] if key.default is None else self.fields.get(key, key.default)
        elif not isinstance(key, Expr):
            raise KeyError(key)
        while isinstance(value, Expr):
            value = value.compute(self)
        self[key] = value
        return value


def expr(value: Any) -> Expr[Any]:  # noqa: ANN401
    return value if isinstance(value, Expr) else Constant(value)


def same(value: T) -> T:
    return value


def follows(value: Amount, text: str) -> Expr[int]:
    """A setting's value until it is set."""
    return Expr(same, value, text=text)


def either(condition: object, chosen: T, otherwise: T) -> T:
    return chosen if condition else otherwise


def choose(condition: Amount, chosen: Amount, otherwise: Amount) -> Expr[int]:
    """Only the branch that is taken is computed, so the other may name fields that are absent."""
    return Expr(either, condition, chosen, otherwise)


def not_(condition: Amount) -> Expr[int]:
    return Expr(operator.not_, condition)


def ceil_div(amount: Amount, divisor: Amount) -> Expr[int]:
    return Expr(lambda a, b: -(-a // b), amount, divisor)


ALL_VALUES = Constant(Values({}))
ALL_VALUES.compute = same


class Elsewhere(Field[T]):
    """A field of a tower, seen from its model; or, with no `section`, the other way round."""

    __slots__ = ()

    def __init__(self, field: Field[T], section: Field[Values] | None = None) -> None:
        super().__init__(f"{section or 'text'}_{field}")
        self.compute = lambda values: (values[section] if section else values.outer)[field]  # type: ignore[index]


def _compiled(op: Callable[..., T], operands: tuple[Expr[Any], ...]) -> Callable[[Values], T]:
    """Special cases, because a design or a sweep computes these some thousands of times."""
    args = [operand.compute for operand in operands]
    if op is same:
        return args[0]
    if op is either:
        condition, chosen, otherwise = args
        return lambda values: chosen(values) if condition(values) else otherwise(values)
    if len(args) == 1:
        (only,) = args
        return lambda values: op(only(values))
    if len(args) == 2:
        left, right = args
        if isinstance(operands[1], Constant) and operands[1] is not ALL_VALUES:
            constant = operands[1].value
            return lambda values: op(left(values), constant)
        return lambda values: op(left(values), right(values))
    return lambda values: op(*[arg(values) for arg in args])
