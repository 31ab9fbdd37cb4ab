"""A place in a GGUF header, whose length is not stored: more is fetched as it is needed."""

from struct import Struct, error

from . import protocol
from .protocol import Chunk, Reading, damaged, truncated

BYTES_PER_TOKEN = 48
"""A token with its type and its merges, generously, so that one request has the tokenizer."""
LARGEST_REQUEST = 2**24


class Cursor:
    """Holds only the bytes that have not been passed yet."""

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
            protocol.refuse(f"{protocol.shown(self.name)} changed while it was being read.")
        self._data, self._start, self._at = kept + chunk.data, self.position, 0
