"""The header of a GGUF file, versions 2 and 3, in either byte order."""

from math import prod
from struct import Struct, error

from . import protocol
from .protocol import Chunk, Entry, Header, Reading, damaged, refuse, shown, truncated

# Each type's number, name, values in a block and bytes in a block.
_TYPES = """0 F32 1 4, 1 F16 1 2, 2 Q4_0 32 18, 3 Q4_1 32 20, 6 Q5_0 32 22, 7 Q5_1 32 24,
8 Q8_0 32 34, 9 Q8_1 32 40, 10 Q2_K 256 84, 11 Q3_K 256 110, 12 Q4_K 256 144, 13 Q5_K 256 176,
14 Q6_K 256 210, 15 Q8_K 256 292, 16 IQ2_XXS 256 66, 17 IQ2_XS 256 74, 18 IQ3_XXS 256 98,
19 IQ1_S 256 50, 20 IQ4_NL 32 18, 21 IQ3_S 256 110, 22 IQ2_S 256 82, 23 IQ4_XS 256 136,
24 I8 1 1, 25 I16 1 2, 26 I32 1 4, 27 I64 1 8, 28 F64 1 8, 29 IQ1_M 256 56, 30 BF16 1 2,
31 Q4_0_4_4 32 18, 32 Q4_0_4_8 32 18, 33 Q4_0_8_8 32 18, 34 TQ1_0 256 54, 35 TQ2_0 256 66,
39 MXFP4 32 17, 40 NVFP4 64 36, 41 Q1_0 128 18, 42 Q2_0 64 18"""
TYPES = {int(n): (name, int(a), int(b)) for n, name, a, b in map(str.split, _TYPES.split(","))}
NUMBERS = dict(zip((0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12), "BbHhIifBQqd", strict=True))
"""The struct code of each kind of metadata value that has a fixed size."""
STRING, ARRAY = 8, 9
MOST_VALUES = 100_000
"""Metadata keys, and arrays within arrays."""
LONGEST_KEY = 65_535
USUAL_ALIGNMENT = 32
BYTES_PER_TOKEN = 48
"""A high estimate, with its type and merges, so that one request fetches the whole tokenizer."""
LARGEST_REQUEST = 2**24


class Cursor:
    """A position in the header. Its length is not stored, so bytes are fetched as needed."""

    def __init__(self, name: str, first: Chunk, order: str) -> None:
        self.name = name
        self._size = first.size
        self._order = order
        self._layouts: dict[str, Struct] = {}
        self._data, self._start, self._at = first.data, 0, 0
        self._step = protocol.FIRST_BYTES

    @property
    def position(self) -> int:
        return self._start + self._at

    def layout(self, codes: str) -> Struct:
        if codes not in self._layouts:
            self._layouts[codes] = Struct(self._order + codes)
        return self._layouts[codes]

    def take(self, codes: str) -> Reading[tuple[int, ...]]:
        layout = self._layouts.get(codes) or self.layout(codes)
        if self._at + layout.size > len(self._data):
            yield from self._fetch(layout.size)
        self._at += layout.size
        return layout.unpack_from(self._data, self._at - layout.size)

    def text(self, length: int) -> Reading[str]:
        if self._at + length > len(self._data):
            yield from self._fetch(length)
        self._at += length
        return self._data[self._at - length : self._at].decode(errors="replace")

    def skip(self, length: int) -> None:
        self._require(length)
        self._at += length

    def skip_strings(self, count: int) -> Reading[None]:
        """The hot loop: a tokenizer has hundreds of thousands, each found from the one before."""
        length_at = self.layout("Q").unpack_from
        self._require(8 * count)
        while count:
            data, at, passed = self._data, self._at, 0
            try:
                for passed in range(count):  # noqa: B007
                    at += 8 + length_at(data, at)[0]
                passed = count
            except (error, OverflowError):
                pass
            self.skip(at - self._at)
            if count := count - passed:
                yield from self._fetch(8, count * BYTES_PER_TOKEN)

    def _require(self, length: int) -> None:
        end = self.position + length
        if end > protocol.LARGEST_HEADER:
            limit = f"our limit is {protocol.LARGEST_HEADER:,}"
            damaged(self.name, f"it claims a length of {end:,} bytes or more, and {limit}")
        if end > self._size:
            truncated(self.name, self._size, end)

    def _fetch(self, least: int, likely: int = 0) -> Reading[None]:
        self._require(least)
        kept = self._data[self._at :]
        start = self.position + len(kept)
        self._step = min(4 * self._step, LARGEST_REQUEST // 4)
        end = min(start + min(max(least, likely, self._step), LARGEST_REQUEST), self._size)
        chunk = yield from protocol.fetch(self.name, start, end)
        if chunk.size != self._size:
            refuse(f"{shown(self.name)} changed while it was being read.")
        self._data, self._start, self._at = kept + chunk.data, self.position, 0


def read_header(name: str, first: Chunk) -> Reading[Header]:
    cursor = Cursor(name, first, "<" if first.data[4:6] != b"\0\0" else ">")
    _, version = yield from cursor.take("II")
    if version not in (2, 3):
        advice = " Convert the model again with today's llama.cpp." if version == 1 else ""
        refuse(f"{shown(name)} is GGUF version {version}. We read versions 2 and 3.{advice}")
    tensor_count, key_count = yield from cursor.take("QQ")
    if tensor_count > protocol.MOST_TENSORS or key_count > MOST_VALUES:
        damaged(name, f"it claims {tensor_count:,} tensors and {key_count:,} metadata keys")
    metadata = yield from _metadata(cursor, key_count)
    tensors, data_bytes = yield from _tensors(cursor, tensor_count)

    alignment = metadata.get("general.alignment", USUAL_ALIGNMENT)
    if not isinstance(alignment, int) or alignment < 1:
        damaged(name, "its general.alignment is not a positive number")
    data_start = cursor.position + -cursor.position % alignment
    has_weights = first.size > data_start or not tensors
    if tensors and has_weights and first.size < data_start + data_bytes:
        truncated(name, first.size, data_start + data_bytes)
    return Header("GGUF", tensors, metadata, first.size, has_weights)


def _metadata(cursor: Cursor, count: int) -> Reading[dict[str, int | str]]:
    """Whole numbers and short texts. Everything else is stepped over."""
    found: dict[str, int | str] = {}
    arrays_left = MOST_VALUES
    for _ in range(count):
        key = yield from _name(cursor)
        (kind,) = yield from cursor.take("I")
        if kind == STRING:
            (length,) = yield from cursor.take("Q")
            if length <= protocol.LONGEST_NAME:
                found[key] = yield from cursor.text(length)
            else:
                cursor.skip(length)
        elif kind == ARRAY:
            arrays_left = yield from _skip_array(cursor, arrays_left)
        elif isinstance(value := (yield from cursor.take(_code(cursor, kind)))[0], int):
            found[key] = value
    return found


def _skip_array(cursor: Cursor, arrays_left: int) -> Reading[int]:
    """Nested arrays are stored one after another, so a counter replaces recursion."""
    pending = 1
    while pending:
        kind, length = yield from cursor.take("IQ")
        pending -= 1
        if kind == STRING:
            yield from cursor.skip_strings(length)
        elif kind != ARRAY:
            cursor.skip(length * cursor.layout(_code(cursor, kind)).size)
        elif (arrays_left := arrays_left - length) < 0:
            damaged(cursor.name, f"it nests more than {MOST_VALUES:,} arrays")
        else:
            pending += length
    return arrays_left


def _code(cursor: Cursor, kind: int) -> str:
    if kind not in NUMBERS:
        damaged(cursor.name, f"a metadata value has the unknown type {kind}")
    return NUMBERS[kind]


def _name(cursor: Cursor) -> Reading[str]:
    (length,) = yield from cursor.take("Q")
    if length > LONGEST_KEY:
        damaged(cursor.name, f"a name claims a length of {length:,} bytes")
    return (yield from cursor.text(length))


def _tensors(cursor: Cursor, count: int) -> Reading[tuple[dict[str, Entry], int]]:
    """The tensors, and the bytes that they take."""
    tensors: dict[str, Entry] = {}
    checked: dict[tuple[int, ...], Entry] = {}
    offsets = []
    for _ in range(count):
        name = yield from _name(cursor)
        (rank,) = yield from cursor.take("I")
        if rank > protocol.HIGHEST_RANK:
            damaged(cursor.name, f"{shown(name)} claims {rank:,} dimensions")
        if name in tensors:
            damaged(cursor.name, f"it lists {shown(name)} twice")
        record = yield from cursor.take("Q" * rank + "IQ")
        kind, offset = record[:-1], record[-1]
        if kind not in checked:
            checked[kind] = _entry(cursor.name, name, kind[:-1], kind[-1])
        tensors[name] = checked[kind]
        offsets.append(offset)
    if (end := _end(offsets, tensors)) is None:
        # Forks of llama.cpp gave Q2_0's number to other types, which take fewer bytes.
        tensors |= {n: (e[0], "type 42", None) for n, e in tensors.items() if e[1] == "Q2_0"}
        if (end := _end(offsets, tensors)) is None:
            damaged(cursor.name, "its tensors' shapes make their offsets overlap")
    return tensors, end


def _end(offsets: list[int], tensors: dict[str, Entry]) -> int | None:
    """Where the last tensor ends; None if any overlap."""
    # A type that is newer than this reader takes at least a bit for each value.
    sizes = (prod(shape) // 8 if size is None else size for shape, _, size in tensors.values())
    reached = 0
    for start, size in sorted(zip(offsets, sizes, strict=True)):
        if start < reached:
            return None
        reached = start + size
    return reached


def _entry(file: str, name: str, dimensions: tuple[int, ...], kind: int) -> Entry:
    shape, values = dimensions[::-1], prod(dimensions)
    dtype, block, block_bytes = TYPES.get(kind, (f"type {kind}", 1, 0))
    if max(values, *shape, 0) >= 2**60 or values % block:
        damaged(file, f"{shown(name)} has a shape that is impossible for {dtype}")
    return shape, dtype, values // block * block_bytes if block_bytes else None
