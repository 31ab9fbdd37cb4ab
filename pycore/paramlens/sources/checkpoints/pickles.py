"""What a pickle describes, as inert data. Nothing that it names is imported or called.

pickletools decodes the instructions. pickle's own Unpickler is not used, even with find_class
replaced: a few bytes can make it allocate gigabytes, or overflow the stack by hashing a tuple.
"""

import io
import pickletools
from typing import Any

from .protocol import without_collection


class Call:
    """An object that loading would make: the name of its class or function, and its contents."""

    __slots__ = ("args", "items", "name", "state")

    def __init__(self, name: str, args: Any = ()) -> None:  # noqa: ANN401
        self.name, self.args = name, args
        self.items: dict[object, Any] = {}
        self.state: Any = None


STORAGE = "(storage)"
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False, "EMPTY_TUPLE": ()}
_TUPLES = {"TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}
_PUTS = ("BINPUT", "LONG_BINPUT", "PUT")
_GETS = ("BINGET", "LONG_BINGET", "GET")
_TO_THE_MARK = ("TUPLE", "LIST", "FROZENSET", "APPENDS", "ADDITEMS", "SETITEMS", "POP_MARK")
_LITERALS = ("INT", "LONG", "FLOAT", "STRING", "UNICODE", "BYTE")


@without_collection()
def describe(stream: io.BytesIO) -> Any:  # noqa: ANN401
    """The next pickle in `stream`. Raises ValueError if it is damaged or cut short."""
    stack: list[Any] = []
    marked: list[list[Any]] = []
    memo: dict[object, Any] = {}
    try:
        for opcode, argument, _ in pickletools.genops(stream):
            name = opcode.name
            if name in _PUTS or name == "MEMOIZE":
                memo[len(memo) if argument is None else argument] = stack[-1]
            elif name in _GETS:
                stack.append(memo[argument])
            elif name == "MARK":
                marked.append(stack)
                stack = []
            elif name in _TO_THE_MARK:
                items, stack = stack, marked.pop()
                _gather(name, stack, items)
            elif name == "STOP":
                break
            else:
                _step(name, argument, stack)
        return stack.pop()
    except (LookupError, TypeError, AttributeError, OverflowError, Warning) as error:
        raise ValueError from error


def _step(name: str, argument: object, stack: list[Any]) -> None:
    if name in _CONSTANTS:
        stack.append(_CONSTANTS[name])
    elif name in _TUPLES:
        stack.append(tuple([stack.pop() for _ in range(_TUPLES[name])][::-1]))
    elif name in ("REDUCE", "NEWOBJ", "NEWOBJ_EX"):
        del stack[len(stack) - (name == "NEWOBJ_EX") :]
        args = stack.pop()
        stack[-1] = Call(stack[-1].name, args if type(args) is tuple else ())
    elif name == "BINPERSID":
        stack[-1] = Call(STORAGE, stack[-1])
    elif name in ("EMPTY_DICT", "EMPTY_LIST", "EMPTY_SET"):
        stack.append({} if name == "EMPTY_DICT" else [])
    elif name == "GLOBAL":
        stack.append(Call(str(argument).replace(" ", ".")))
    elif name == "STACK_GLOBAL":
        member = stack.pop()
        stack[-1] = Call(".".join([stack[-1][:200], member[:200]]))
    elif name == "SETITEM":
        _gather("SETITEMS", stack, [stack.pop(-2), stack.pop()])
    elif name == "APPEND":
        _gather("APPENDS", stack, [stack.pop()])
    elif name == "BUILD":
        state = stack.pop()
        stack[-1].state = state
    elif name == "POP":
        stack.pop()
    elif any(word in name for word in _LITERALS):
        stack.append(None if isinstance(argument, int) and abs(argument) > 2**64 else argument)
    elif name not in ("PROTO", "FRAME"):
        raise ValueError


def _gather(name: str, stack: list[Any], items: list[Any]) -> None:
    if name in ("TUPLE", "LIST", "FROZENSET"):
        stack.append(tuple(items) if name == "TUPLE" else items)
    elif name == "SETITEMS":
        held = stack[-1].items if isinstance(stack[-1], Call) else stack[-1]
        for key, value in zip(items[::2], items[1::2], strict=True):
            held[key if isinstance(key, str | int) else len(held)] = value
    elif isinstance(stack[-1], Call):
        stack[-1].items.update(enumerate(items, len(stack[-1].items)))
    elif name != "POP_MARK":
        stack[-1].extend(items)
