"""The header of a safetensors file, and the index of a sharded one."""

import json
import re
from collections import Counter
from collections.abc import Callable
from math import prod
from typing import Any

from ...errors import quote
from . import protocol
from .protocol import Chunk, Entry, Header, Reading, damaged, refuse, shown, truncated

TYPES_BY_BITS = {
    4: "F4",
    6: "F6_E2M3 F6_E3M2",
    8: "BOOL U8 I8 F8_E4M3 F8_E5M2 F8_E8M0 F8_E4M3FNUZ F8_E5M2FNUZ",
    16: "U16 I16 F16 BF16",
    32: "U32 I32 F32",
    64: "U64 I64 F64 C64",
}
BITS = {name: bits for bits, names in TYPES_BY_BITS.items() for name in names.split()}
DEEPEST = 8
_ALL_BUT_BRACKETS_AND_QUOTES = bytes(set(range(256)) - set(b'[]{}"'))


def read_header(name: str, first: Chunk) -> Reading[Header]:
    length = int.from_bytes(first.data[:8], "little")
    if length > protocol.LARGEST_HEADER:
        limit = f"the format's limit is {protocol.LARGEST_HEADER:,}"
        damaged(name, f"it claims a length of {length:,} bytes, and {limit}")
    if 8 + length > first.size:
        truncated(name, first.size, 8 + length)
    raw = (yield from protocol.fetch_to(name, first, 8 + length))[8:]
    # Before parsing, since memory follows the number of objects and lists: three for a tensor.
    if (
        raw.count(b'"data_offsets"') > protocol.MOST_TENSORS
        or raw.count(b"{") + raw.count(b"[") > 3 * protocol.MOST_TENSORS + 1000
    ):
        refuse(f"{shown(name)} has more tensors than our limit of {protocol.MOST_TENSORS:,}.")
    with protocol.without_collection():
        tensors, shared, data_bytes = _tensors(name, raw)
    has_weights = first.size > 8 + length
    if has_weights and first.size < 8 + length + data_bytes:
        truncated(name, first.size, 8 + length + data_bytes)
    return Header("safetensors", tensors, {}, first.size, has_weights, shared)


def read_index(name: str, first: Chunk) -> Reading[Counter[str]]:
    """Each shard's name, and how many tensors it should hold."""
    if first.size > protocol.LARGEST_HEADER:
        refuse(f"{shown(name)} is over the limit of {protocol.LARGEST_HEADER:,} bytes.")
    index = parse_object((yield from protocol.fetch_to(name, first, first.size))) or {}
    files = index.get("weight_map")
    if not isinstance(files, dict) or set(map(type, files.values())) != {str}:
        refuse(f"{shown(name)} is truncated or damaged: it is not JSON with a weight_map.")
    shards = Counter(files.values())
    for shard in shards:
        if not is_inside(shard):
            refuse(f"{shown(name)} names a file outside its folder, {shown(shard)}.")
    return shards


def is_inside(path: str) -> bool:
    """A driver joins this to a folder or an address, which it must not lead out of."""
    return bool(re.fullmatch(r"(?:\w[\w .+=@()-]{0,200}(?:/(?!\Z)|\Z)){1,4}", path))


def parse_object(raw: bytes, deepest: int = DEEPEST) -> dict[str, Any] | None:
    return parsed if isinstance(parsed := parse_json(raw, deepest), dict) else None


def parse_json(
    raw: bytes, deepest: int = DEEPEST, hook: Callable[[dict[str, Any]], object] | None = None
) -> object:
    try:
        if (encoding := json.detect_encoding(raw)) != "utf-8":
            raw = raw.decode(encoding).encode()
        return json.loads(raw.decode(), object_hook=hook) if _is_shallow(raw, deepest) else None
    except (ValueError, LookupError):
        return None


def _is_shallow(raw: bytes, deepest: int) -> bool:
    """The parser recurses, and the browser's stack is short. This costs a tenth of parsing."""
    marks = raw.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in raw else raw
    marks = marks.translate(None, _ALL_BUT_BRACKETS_AND_QUOTES).replace(b'""', b"")
    marks = b"".join(marks.split(b'"')[::2])
    for _ in range(deepest):
        marks = marks.replace(b"[]", b"").replace(b"{}", b"")
    return not marks


def _tensors(name: str, raw: bytes) -> tuple[dict[str, Entry], dict[str, str], int]:
    """The tensors, their further names and their bytes. Each kind of tensor is checked once."""
    kinds: dict[Entry, Entry] = {}
    spans = []

    def as_entry(info: dict[str, Any]) -> object:
        """As each is parsed: a million dictionaries at once would take most of a gigabyte."""
        try:
            (start, end), shape = info["data_offsets"], info["shape"]
            entry = (tuple(shape) if type(shape) is list else (None,), info["dtype"], end - start)
            entry = kinds.setdefault(entry, entry)
        except (KeyError, TypeError, ValueError, OverflowError):
            return info
        spans.append((start, end))
        return entry

    if not isinstance(tensors := parse_json(raw, hook=as_entry), dict):
        damaged(name, f"the {len(raw):,} bytes that it gives as its length are not a JSON object")
    metadata = tensors.pop("__metadata__", None)
    for tensor, entry in tensors.items():
        if type(entry) is not tuple:
            damaged(name, f"{shown(tensor)} lacks a dtype, a shape or two data_offsets")
        if kinds.pop(entry, None):
            _check(name, tensor, entry)
    if len(spans) != len(tensors):
        damaged(name, "it describes a tensor twice, or inside another")
    reached = 0
    for start, end in sorted(spans):
        if start != reached or type(end) is not int:
            damaged(name, "its tensors' offsets overlap or leave a gap")
        reached = end
    if reached >= 2**63:
        damaged(name, "its tensors would not fit in any file")
    # safetensors' save_model stores a shared tensor once, and lists its other names here.
    shared = {
        dropped: kept
        for dropped, kept in (metadata.items() if isinstance(metadata, dict) else ())
        if isinstance(kept, str) and kept in tensors and dropped not in tensors
    }
    return tensors, shared, reached


def _check(name: str, tensor: str, entry: Entry) -> None:
    shape, dtype, size = entry
    whole = all(type(n) is int and 0 <= n < 2**63 for n in (*shape, size))
    if not (whole and isinstance(dtype, str) and len(shape) <= protocol.HIGHEST_RANK):
        damaged(name, f"{shown(tensor)} has an impossible dtype, shape or offsets")
    values, bits = prod(shape), 8 * (size or 0)
    # A type that is newer than this reader takes at least a bit for each value.
    if values * BITS[dtype] != bits if dtype in BITS else values > bits:
        claim = f"{values:,} values of {quote(dtype)}"
        damaged(name, f"{shown(tensor)} is {claim} by its shape, but {size:,} bytes by its offsets")
