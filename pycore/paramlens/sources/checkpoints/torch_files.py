"""The names, shapes and shared storage in a file that torch.save or numpy.savez wrote."""

import io
import re
from collections.abc import Iterator
from math import prod
from typing import Any, NamedTuple, NoReturn

from ...errors import ModelError
from ..dialects import SECTIONS
from . import protocol, zips
from .pickles import STORAGE, Call, describe
from .protocol import Chunk, Entry, Header, Reading, damaged, refuse, shown
from .training_state import Path, find_model
from .wording import listed

LARGEST_PICKLE = 32_000_000
MOST_ARRAYS = 20_000
MOST_OBJECTS = 2_000_000
DEEPEST = 64
LEGACY_MAGIC = b"\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"
RECIPE = 'Save it with torch.save(model.state_dict(), "model.pt"), or use paramlens.count(model).'
STORAGE_TYPES = {"Double": "F64", "Float": "F32", "Half": "F16", "BFloat16": "BF16", "Long": "I64",
                 "Int": "I32", "Short": "I16", "Char": "I8", "Byte": "U8", "Bool": "BOOL",
                 "ComplexFloat": "C64", "ComplexDouble": "C128"}  # fmt: skip
_DTYPES = {"bfloat": "BF", "float": "F", "uint": "U", "int": "I", "complex": "C", "bool": "BOOL"}
_REBUILD = "torch._utils._rebuild_"
_OTHER_ARRAYS = r"torch\..*_rebuild_|.*ShardedTensor|numpy.*_(reconstruct|frombuffer)|jax.*_array"


class View(NamedTuple):
    """A tensor: `span` values of a storage, from `start`."""

    shape: tuple[int, ...]
    dtype: str
    storage: object
    start: int
    span: int


def read_header(name: str, first: Chunk) -> Reading[Header]:
    if not first.data.startswith(b"PK"):
        return _header(name, first, (yield from _legacy_pickle(name, first)))
    members = yield from zips.read_directory(name, first)
    if any(path.endswith("/constants.pkl") for path in members):
        refuse(f"{shown(name)} is TorchScript, which keeps its parameters in code. {RECIPE}")
    pickled = [m for path, m in members.items() if re.fullmatch(r"[^/]*/data\.pkl", path)]
    if not pickled:
        return (yield from _npz(name, first, members))
    if pickled[0].size > LARGEST_PICKLE:
        _too_large(name)
    raw = yield from zips.read_member(name, first, pickled[0], pickled[0].size or 1)
    try:
        root = describe(io.BytesIO(raw))
    except ValueError:
        damaged(name, "its pickle cannot be read")
    return _header(name, first, root)


def _too_large(name: str) -> NoReturn:
    refuse(f"The pickle in {shown(name)} is over our limit of {LARGEST_PICKLE:,} bytes. {RECIPE}")


def _legacy_pickle(name: str, first: Chunk) -> Reading[Any]:
    """Before PyTorch 1.6: three small pickles, the object's, and then the storages."""
    if LEGACY_MAGIC not in first.data[:32]:
        refuse(f"{shown(name)} is a pickle, but not one that torch.save wrote. {RECIPE}")
    while True:
        stream = io.BytesIO(first.data)
        try:
            return [describe(stream) for _ in range(4)][-1]
        except ValueError:
            if stream.tell() < len(first.data):
                damaged(name, "its pickle cannot be read")
        if len(first.data) == first.size:
            protocol.truncated(name, first.size, first.size + 1)
        if len(first.data) >= LARGEST_PICKLE:
            _too_large(name)
        end = min(4 * len(first.data), LARGEST_PICKLE)
        first = first._replace(data=(yield from protocol.fetch_to(name, first, end)))


def _header(name: str, first: Chunk, root: object) -> Header:
    walk = _Walk(name)
    walk.visit(root, (), ())
    names, notes = find_model(walk.arrays)
    views = {}
    for path, tensor in names.items():
        try:
            views[tensor] = _view(walk.arrays[path])
        except (ValueError, TypeError, LookupError, AttributeError):
            refuse(
                f"In {shown(name)}, {shown(tensor)} is not a plain tensor: it is quantised, "
                f"sparse, distributed, NumPy's or damaged. Give the whole, plain model. {RECIPE}"
            )
    if not views:
        refuse(f"{shown(name)} holds no model's tensors. {' '.join([*notes, RECIPE])}")
    if walk.buffers:
        notes.append(f"Its modules' buffers are left out: {listed([*walk.buffers])}.")
    shared = _shared(name, views)
    tensors = {n: _entry(v.shape, v.dtype) for n, v in views.items() if n not in shared}
    declared = all(walk.arrays[path].name.startswith(f"{_REBUILD}parameter") for path in names)
    return Header("PyTorch", tensors, {}, first.size, True, shared, notes, walk.configs, declared)


class _Walk:
    """Gathers the arrays and the configs under an object."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.arrays: dict[Path, Call] = {}
        self.buffers: dict[str, None] = {}
        self.configs: list[dict[str, Any]] = []
        self._seen = 0

    def visit(self, node: object, path: Path, outer: tuple[int, ...], prefix: str = "") -> None:
        """Inside a module, `prefix` is its dotted name, so that it reads as its state dict."""
        if not isinstance(node, Call | dict | list | tuple) or id(node) in outer:
            return
        if len(outer) > DEEPEST:
            refuse(f"{shown(self.name)} is nested more than {DEEPEST} levels deep. {RECIPE}")
        if isinstance(node, Call) and re.match(_OTHER_ARRAYS, node.name[:200]):
            self.arrays[path or ("weight",)] = node
            return
        outer, children = (*outer, id(node)), _children(node)
        self._seen += 1 + len(children)
        if self._seen > MOST_OBJECTS:
            refuse(f"{shown(self.name)} has more objects than our limit of {MOST_OBJECTS:,}.")
        for key in (*SECTIONS, "params", "hparams") if len(path) < 2 and not prefix else ():
            if len(self.configs) < 20 and (config := _config(children.get(key))):
                self.configs.append(config)
        if "_parameters" in children and "_modules" in children:
            parts = [
                _children(children.get(key)) for key in ("_parameters", "_modules", "_buffers")
            ]
            self._seen += sum(map(len, parts))
            for key, child in parts[0].items():
                self.visit(child, (*path, prefix + _text(key)), outer)
            for key, child in parts[1].items():
                self.visit(child, path, outer, f"{prefix}{_text(key)}.")
            self.buffers |= {_text(key): None for key, child in parts[2].items() if child}
        elif "param_groups" in children:  # An optimiser, whatever its key.
            self.visit(children.get("state"), (*path[:-1], _optimiser(path)), outer)
        else:
            for key, child in children.items():
                self.visit(child, (*path, _text(key)), outer)


def _text(key: object) -> str:
    return str(key)[: 2 * protocol.LONGEST_NAME]


def _optimiser(path: Path) -> str:
    return path[-1] if path and path[-1].startswith("optim") else "optimizer"


def _children(node: object) -> dict[Any, Any]:
    if isinstance(node, Call):
        # Python 2 gives an OrderedDict its items as an argument.
        if node.name == "collections.OrderedDict" and node.args and type(node.args[0]) is list:
            pairs = (p for p in node.args[0] if type(p) is list and len(p) == 2)
            return {key: value for key, value in pairs if type(key) is str}
        return node.items or (node.state if isinstance(node.state, dict) else {})
    if isinstance(node, list | tuple):
        return dict(enumerate(node))
    return node if isinstance(node, dict) else {}


def _config(node: object) -> dict[str, Any]:
    children = _children(node)
    if len(children) > 500:
        return {}
    return {_text(k): v for k, v in children.items() if isinstance(v, int | float | str | None)}


def _view(call: Call) -> View:
    for _ in range(4):
        if call.name.startswith(f"{_REBUILD}parameter"):
            call = call.args[0]
        elif call.name.startswith("torch._tensor._rebuild_from_type"):
            call = Call(call.args[0].name, call.args[2])
    if call.name == f"{_REBUILD}meta_tensor_no_storage":
        shape = _whole_numbers(call.args[1])
        return View(shape, _dtype(call.args[0].name), id(call), 0, prod(shape))
    storage, start, shape, strides = call.args[:4]
    if not call.name.startswith(f"{_REBUILD}tensor") or storage.name != STORAGE:
        raise ValueError
    _, kind, key, _, held, *view = storage.args
    shape, strides, (start, held) = map(_whole_numbers, (shape, strides, (start, held)))
    span = 1 + sum((n - 1) * step for n, step in zip(shape, strides, strict=True))
    span *= all(shape)
    if not isinstance(key, str | int) or (span and start + span > held):
        raise ValueError
    if view and view[0]:  # The oldest files have views of storages too.
        start += _whole_numbers(view[0][1:2])[0]
    if call.name.endswith("v3"):
        return View(shape, _dtype(call.args[6].name), key, start, span)
    dtype = STORAGE_TYPES[kind.name.rpartition(".")[2].removesuffix("Storage")]
    return View(shape, dtype, key, start, span)


def _whole_numbers(items: Any) -> tuple[int, ...]:  # noqa: ANN401
    items = tuple(items.args[0] if isinstance(items, Call) else items)  # A torch.Size.
    sound = len(items) <= protocol.HIGHEST_RANK and all(type(n) is int and n >= 0 for n in items)
    if not sound:
        raise ValueError
    return tuple(items)


def _dtype(name: str) -> str:
    """As safetensors spells it."""
    name = name.rpartition(".")[2][:40].replace("e4m3fn", "e4m3")
    return re.sub("^[a-z]+", lambda word: _DTYPES.get(word[0], word[0]), name).upper()


def _entry(shape: tuple[int, ...], dtype: str) -> Entry:
    if prod(shape) >= 2**60:
        refuse("This checkpoint is damaged: one of its tensors would not fit in any file.")
    bits = re.search(r"\d{1,3}", "8" if dtype == "BOOL" else dtype)
    return shape, dtype, prod(shape) * int(bits[0]) // 8 if bits else None


def _shared(name: str, views: dict[str, View]) -> dict[str, str]:
    """Each tensor whose values are all another's. Disjoint parts of a storage each count."""
    shared = {}
    same: dict[object, str] = {}
    widest: dict[object, tuple[str, int]] = {}
    for tensor, view in sorted(views.items(), key=lambda item: (item[1].start, -item[1].span)):
        owner, reached = widest.get(view.storage, ("", 0))
        is_dense, end = view.span == prod(view.shape), view.start + view.span
        twin = same.setdefault((view.storage, view.start, view.span, prod(view.shape)), tensor)
        if not view.span:
            continue
        if end <= reached or twin != tensor:
            shared[tensor] = owner if end <= reached else twin
        elif view.start < reached:
            refuse(
                f"In {shown(name)}, {listed([owner, tensor])} overlap in part, so neither can "
                "stand for the other. Use paramlens.count(model)."
            )
        elif is_dense:
            widest[view.storage] = (tensor, end)
    return shared


def _npz(name: str, first: Chunk, members: dict[str, zips.Member]) -> Reading[Header]:
    arrays = {
        tuple(re.split("/+", p[:-4].strip("/"))): m
        for p, m in members.items()
        if p.endswith(".npy")
    }
    if not arrays:
        refuse(f"{shown(name)} is a zip archive, but not from torch.save or numpy.savez. Unzip it.")
    if len(arrays) > MOST_ARRAYS:
        refuse(f"{shown(name)} has more arrays than our limit of {MOST_ARRAYS:,}.")
    names, notes = find_model(arrays)
    starts = yield from protocol.together(
        [zips.read_member(name, first, arrays[path], 1024) for path in names]
    )
    tensors = dict(_npy_entries(name, names, starts))
    notes.append("An .npz file stores a tied tensor once for each of its names, and each counts.")
    return Header("NumPy", tensors, {}, first.size, True, {}, notes)


def _npy_entries(
    name: str, names: dict[Path, str], starts: list[bytes | ModelError]
) -> Iterator[tuple[str, Entry]]:
    for tensor, start in zip(names.values(), starts, strict=True):
        if isinstance(start, ModelError):
            raise start
        found = re.match(
            rb"(?s)\x93NUMPY.{4,6}\{'descr': '[<>|=](\w)(\d{0,3})[^']*', 'fortran_order': \w+, "
            rb"'shape': \(((?:\d{1,18}L?(?:, ?|(?=\)))){0,16})\)",
            start,
        )
        if not found or found[1] == b"O":
            refuse(
                f"In {shown(name)}, {shown(tensor)} is a pickled object or a record, not an array "
                "of numbers. Flatten the parameters before numpy.savez, or use paramlens.count."
            )
        kind, bits = found[1].decode(), 8 * int(found[2] or 0)
        if kind not in "USMm":  # Text and dates are no parameters. NumPy saves bfloat16 as V2.
            dtype = "BOOL" if kind == "b" else f"{'BF' if kind == 'V' else kind.upper()}{bits}"
            yield tensor, _entry(tuple(map(int, re.findall(rb"\d+", found[3]))), dtype)
