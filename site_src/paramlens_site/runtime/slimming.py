"""Pyodide without the exports that only compiled extension modules would link to.

It exports some 20,000 symbols, and at every start registers each one. We load no extension.
No code changes: the wasm loses entries of its export section, and the script the lines that
copy them. Both files are pinned by hash, so their shape is known.
"""

import re
from collections.abc import Iterator

_COPIED_EXPORT = re.compile(rb'var (\w+)=Module\["\1"\]=(?:wasmExports\["\w+"\]|\d+);')
_WORD = re.compile(rb"\w+")
_IMPORTS, _EXPORTS = 2, 7
_HEADER = 8


def slim_script(script: bytes, caller: bytes) -> bytes:
    """`script` with only the exports that it or `caller` mentions."""
    used = set(_WORD.findall(_COPIED_EXPORT.sub(b"", script) + b" " + caller))
    return _COPIED_EXPORT.sub(lambda line: line[0] if line[1] in used else b"", script)


def slim_wasm(wasm: bytes, script: bytes) -> bytes:
    """`wasm` with only the exports that `script` mentions, or that it imports back itself."""
    sections = list(_sections(wasm))
    mentioned, imports = set(_WORD.findall(script)), dict(sections)[_IMPORTS]
    kept = [
        entry
        for name, entry in _exports(dict(sections)[_EXPORTS])
        if name in mentioned or _number(len(name)) + name in imports
    ]
    exports = _number(len(kept)) + b"".join(kept)
    slim = ((kind, exports if kind == _EXPORTS else body) for kind, body in sections)
    return wasm[:_HEADER] + b"".join(bytes([k]) + _number(len(body)) + body for k, body in slim)


def _sections(wasm: bytes) -> Iterator[tuple[int, bytes]]:
    at = _HEADER
    while at < len(wasm):
        size, start = _read_number(wasm, at + 1)
        yield wasm[at], wasm[start : start + size]
        at = start + size


def _exports(section: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each name, with its whole entry: the name, a byte for the kind, and an index."""
    count, at = _read_number(section, 0)
    for _ in range(count):
        length, start = _read_number(section, at)
        _, end = _read_number(section, start + length + 1)
        yield section[start : start + length], section[at:end]
        at = end


def _read_number(data: bytes, at: int) -> tuple[int, int]:
    """An unsigned LEB128, and where it ends."""
    if data[at] < 128:
        return data[at], at + 1
    rest, end = _read_number(data, at + 1)
    return data[at] - 128 + (rest << 7), end


def _number(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value % 128 + 128]) + _number(value >> 7)
