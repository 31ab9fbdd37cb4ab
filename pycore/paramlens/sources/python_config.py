"""The configs in pasted Python. It is parsed, and nothing in it is run."""

import ast
import operator
import re
import warnings
from collections.abc import Callable
from typing import Any

from ..families._dialects import UNKNOWN
from ..model.registry import find_family

Scope = dict[str, Any]
LONGEST_TEXT = 300_000
DEEPEST = 30
MOST_KEYS = 500
_WORDS = {"true": True, "false": False, "null": None}
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: lambda base, power: base**power if 0 <= power <= 40 else UNKNOWN,
}


def configs_in(text: str) -> list[tuple[str, Scope]]:
    """Each dict, call, class and run of assignments, with its name. Raises SyntaxError."""
    if len(text) > LONGEST_TEXT:
        return []
    # Prompts, notebook magics and the indentation that a snippet had in its file.
    text = re.sub(r"(?m)^(>>>|\.\.\.) ?|^[%!].*", "", text.rstrip().removesuffix(","))
    indent = re.search(r"(?m)^([ \t]*)[^\s#]", text)
    text = re.sub(f"(?m)^{indent[1]}", "", text) if indent else text
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text)
        reader = _Reader()
        reader.read_scope("the variables", tree.body, {})
    except (ValueError, RecursionError, MemoryError):
        return []
    return [(name, keys) for name, keys in reader.found if id(keys) not in reader.bases]


class _Reader:
    def __init__(self) -> None:
        self.found: list[tuple[str, Scope]] = []
        self.bases: set[int] = set()
        """Classes and dicts that another config is built from, and that it replaces."""
        self._name = ""

    def read_scope(self, name: str, body: list[ast.stmt], outer: Scope) -> Scope:
        scope = dict(outer)
        for statement in body:
            self._statement(statement, scope)
        assigned = _assigned(body)
        own = {k: v for k, v in scope.items() if k not in outer or k in assigned}
        self.found.append((name, own))
        return own

    def _statement(self, node: ast.stmt, scope: Scope, is_certain: bool = True) -> None:
        match node:
            case ast.Assign([*targets], value):
                for target in targets:
                    self._assign(target, value, scope, is_certain)
            case ast.AnnAssign(target, _, value) if value:
                self._assign(target, value, scope, is_certain)
            case ast.AugAssign(target, op, value):
                self._assign(target, ast.BinOp(target, op, value), scope, is_certain)
            case ast.ClassDef(name, bases, _, body):
                inherited = self._merged([self._value(base, scope) for base in bases])
                scope[name] = self.read_scope(name, body, scope)
                scope[name] |= inherited | scope[name]
            case ast.FunctionDef(name, _, body):
                self.read_scope(name, body, scope)
            case ast.Expr(ast.Call(ast.Attribute(owner, "update"), args, keywords)):
                if isinstance(keys := self._value(owner, scope), dict):
                    for key, new in self._arguments(args, keywords, scope, 0).items():
                        _put(keys, key, new, is_certain)
            case ast.Expr(value) | ast.Return(value) if value:
                self._name = f"the one at line {node.lineno}"
                self._value(value, scope)
            case ast.If() | ast.For() | ast.While() | ast.With() | ast.Try():
                left = getattr(getattr(node, "test", None), "left", None)
                is_main = isinstance(left, ast.Name) and left.id == "__name__"
                for inner in node.body + getattr(node, "orelse", []):
                    always = is_main or isinstance(node, ast.With)
                    self._statement(inner, scope, is_certain and always)

    def _assign(self, target: ast.expr, node: ast.expr, scope: Scope, is_certain: bool) -> None:
        match target:
            case ast.Tuple(targets):
                values = node.elts if isinstance(node, ast.Tuple) else [node] * len(targets)
                for pair in zip(targets, values, strict=False):
                    self._assign(*pair, scope, is_certain)
            case ast.Name(name) | ast.Attribute(ast.Name("self"), name):
                self._name = name
                _put(scope, name, self._value(node, scope), is_certain)
            case ast.Attribute(owner, key) | ast.Subscript(owner, ast.Constant(str(key))):
                if isinstance(keys := self._value(owner, scope), dict):
                    _put(keys, key, self._value(node, scope), is_certain)

    def _value(self, node: ast.expr, scope: Scope, depth: int = 0) -> Any:  # noqa: ANN401
        def of(inner: ast.expr) -> Any:  # noqa: ANN401
            return self._value(inner, scope, depth + 1) if depth < DEEPEST else UNKNOWN

        match node:
            case ast.Constant(int() | float() | str() | None as value):
                return UNKNOWN if isinstance(value, int) and value > 2**64 else value
            case ast.Name(name) | ast.Attribute(ast.Name("self"), name):
                return scope.get(name, _WORDS.get(name, UNKNOWN))
            case ast.UnaryOp(ast.USub(), operand):
                return _computed(operator.sub, 0, of(operand))
            case ast.BinOp(left, ast.BitOr(), right):
                return self._kept(self._merged([of(left), of(right)])) or UNKNOWN
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                return _computed(_ARITHMETIC[type(op)], of(left), of(right))
            case ast.List(items) | ast.Tuple(items):
                return [UNKNOWN if isinstance(v, dict | list) else v for v in map(of, items)]
            case ast.Attribute(owner, key):
                return keys.get(key, UNKNOWN) if isinstance(keys := of(owner), dict) else UNKNOWN
            case ast.Subscript(owner, index):
                keys, at = of(owner), of(index)
                is_lookup = isinstance(keys, dict) and isinstance(at, str)
                return keys.get(at, UNKNOWN) if is_lookup else UNKNOWN
            case ast.Dict(names, values):
                pairs = zip(names, values, strict=True)
                parts = [{str(of(k))[:100]: of(v)} if k else of(v) for k, v in pairs]
                return self._kept(self._merged(parts))
            case ast.Call(ast.Name("int"), [number]):
                return (
                    int(n)
                    if isinstance(n := of(number), int | float) and abs(n) < 2**64
                    else UNKNOWN
                )
            case ast.Call(ast.Attribute(owner, "copy"), []):
                return self._kept(self._merged([of(owner)]))
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), args, words) if depth < DEEPEST:
                given = self._arguments(args * (name == "dict"), words, scope, depth)
                for argument in args * (name != "dict"):
                    of(argument)  # As in GPT(GPTConfig(...)).
                if name == "field":
                    return given.get("default", UNKNOWN)
                model_type = name.removesuffix("Config").lower()
                if name.endswith("Config") and name not in scope and find_family(model_type):
                    given["model_type"] = model_type
                return self._kept(self._merged([scope.get(name), given])) or UNKNOWN
        return UNKNOWN

    def _arguments(
        self, args: list[ast.expr], keywords: list[ast.keyword], scope: Scope, depth: int
    ) -> Scope:
        parts = [self._value(argument, scope, depth + 1) for argument in args]
        for keyword in keywords:
            value = self._value(keyword.value, scope, depth + 1)
            parts.append({keyword.arg: value} if keyword.arg else value)
        return self._merged(parts)

    def _merged(self, parts: list[Any]) -> Scope:
        merged: Scope = {}
        for part in parts:
            if isinstance(part, dict) and len(merged) < MOST_KEYS:
                merged |= part
                # Only what is in `found` is sure to keep its id.
                self.bases.update(id(keys) for _, keys in self.found[-MOST_KEYS:] if keys is part)
        return merged

    def _kept(self, keys: Scope) -> Scope:
        self.found += [(self._name, keys)] * bool(keys)
        return keys


def _assigned(body: list[ast.stmt]) -> set[str]:
    targets = (
        target
        for node in body
        for target in getattr(node, "targets", [getattr(node, "target", None)])
    )
    return {target.id for target in targets if isinstance(target, ast.Name)}


def _put(keys: Scope, key: str, value: object, is_certain: bool) -> None:
    """A value that is set under a condition is unknown, unless it changes nothing."""
    old = keys.get(key)
    stands = isinstance(value, dict) or (not isinstance(old, dict) and old == value)
    if len(keys) < MOST_KEYS or key in keys:
        keys[key] = value if is_certain or stands else UNKNOWN


def _computed(operation: Callable[[Any, Any], Any], left: object, right: object) -> object:
    if not (isinstance(left, int | float) and isinstance(right, int | float)):
        return UNKNOWN
    try:
        result = operation(left, right)
        return result if isinstance(result, int | float) and abs(result) < 2**64 else UNKNOWN
    except ArithmeticError:
        return UNKNOWN
