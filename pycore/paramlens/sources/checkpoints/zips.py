"""A zip file's directory and members, over byte ranges.

zipfile cannot wait for a range, and would bring shutil, pathlib and threading to the browser.
"""

import struct
import zlib
from typing import NamedTuple

from . import protocol
from .protocol import Chunk, Reading, damaged, refuse, shown

TAIL_BYTES = 2**17
"""The end record, the longest comment that can follow it, and most directories."""
_IN_ZIP64 = 0xFFFFFFFF


class Member(NamedTuple):
    method: int
    size: int
    stored_size: int
    offset: int


def read_range(name: str, first: Chunk, start: int, end: int) -> Reading[bytes]:
    if not 0 <= start < min(end, first.size):
        damaged(name, "it points outside the file")
    if min(end, first.size) <= len(first.data):
        return first.data[start:end]
    return (yield from protocol.fetch(name, start, end)).data


def read_directory(name: str, first: Chunk) -> Reading[dict[str, Member]]:
    tail_start = max(first.size - TAIL_BYTES, 0)
    tail = yield from read_range(name, first, tail_start, first.size)
    if (end := tail.rfind(b"PK\5\6", 0, max(len(tail) - 18, 0))) < 0:
        refuse(f"{shown(name)} is truncated: its zip directory is missing. Save or fetch it again.")
    try:
        size, start = struct.unpack_from("<II", tail, end + 12)
        if end >= 76 and tail[end - 20 : end - 16] == b"PK\6\7":
            size, start = struct.unpack_from("<QQ", tail, end - 36)
        if size > protocol.LARGEST_HEADER:
            damaged(name, f"its directory is over the limit of {protocol.LARGEST_HEADER:,} bytes")
        if start >= tail_start:
            return _members(tail[start - tail_start :], size)
        return _members((yield from read_range(name, first, start, start + size)), size)
    except struct.error:
        damaged(name, "its zip directory cannot be read")


def _members(raw: bytes, length: int) -> dict[str, Member]:
    members, at = {}, 0
    while at < length:
        mark, method, stored, size, named, extra, comment, offset = struct.unpack_from(
            "<4s6xH8xIIHHH8xI", raw, at
        )
        if mark != b"PK\1\2":
            raise struct.error
        field, numbers = at + 46 + named, [size, stored, offset]
        path, at = raw[at + 46 : field].decode(errors="replace"), field + extra + comment
        while _IN_ZIP64 in numbers and field < at - comment:
            tag, span = struct.unpack_from("<HH", raw, field)
            if tag == 1:
                wide = iter(struct.unpack_from(f"<{numbers.count(_IN_ZIP64)}Q", raw, field + 4))
                numbers = [next(wide) if n == _IN_ZIP64 else n for n in numbers]
                break
            field += 4 + span
        members[path] = Member(method, *numbers)
    return members


def read_member(name: str, first: Chunk, member: Member, most: int) -> Reading[bytes]:
    """Its first `most` bytes."""
    if member.method not in (0, 8):
        refuse(f"{shown(name)} is compressed in a way that we do not read. Save it again.")
    # Enough for the local header, and for deflate's tables.
    wanted = min(member.stored_size, most + most // 100 + 512)
    raw = yield from read_range(name, first, member.offset, member.offset + 1024 + wanted)
    if len(raw) < 30 or not raw.startswith(b"PK\3\4"):
        damaged(name, "its zip directory points at no file")
    start = 30 + sum(struct.unpack_from("<HH", raw, 26))
    if start > 1024:
        raw = yield from read_range(name, first, member.offset, member.offset + start + wanted)
    data = raw[start : start + wanted]
    try:
        return zlib.decompressobj(-15).decompress(data, most) if member.method else data[:most]
    except zlib.error:
        damaged(name, "a compressed part cannot be read")
