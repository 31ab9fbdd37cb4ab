"""Lists and sizes, for notes and tables."""

from collections.abc import Sequence

from .checkpoint import Contents
from .choice import base
from .protocol import Need, shown

UNITS = ("bytes", "kB", "MB", "GB", "TB", "PB")


def listed(names: Sequence[str], most: int = 4) -> str:
    """ "a", "b" and 3 more"""
    named = [shown(name) for name in names[:most]]
    *first, last = [*named, f"{len(names) - most:,} more"] if len(names) > most else named
    return f"{', '.join(first)} and {last}" if first else last


def in_bytes(size: int | None) -> str:
    """497.8 MB, in powers of ten."""
    if size is None:
        return "unknown"
    if size < 1000:
        return f"{size} bytes"
    for power in range(1, len(UNITS)):
        tenths = (20 * size + 1000**power) // (2 * 1000**power)
        if tenths < 10_000:
            break
    return f"{tenths // 10:,}.{tenths % 10} {UNITS[power]}"


def in_bits(bits: float | None) -> str:
    return "unknown" if bits is None else f"{bits:.2f}".removesuffix(".00")


def some_of(dtypes: Sequence[str], most: int = 3) -> str:
    return ", ".join(dtypes[:most]) + (", …" if len(dtypes) > most else "")


def in_files(contents: Contents) -> str:
    """160 tensors in one safetensors file, 548.1 MB"""
    files = f"{contents.files:,} {contents.format} files"
    if contents.missing:
        files = f"{contents.files:,} of {contents.files + len(contents.missing):,} files"
    elif contents.files == 1:
        files = f"one {contents.format} file"
    tensors = f"{contents.tensors:,} tensor{'s' * (contents.tensors != 1)}"
    return f"{tensors} in {files}, {in_bytes(contents.size)}"


def in_progress(needs: Sequence[Need], reached: int) -> str:
    if len(needs) > 2:
        return f"Reading headers, file {reached:,} of {len(needs):,}"
    return f"Reading {base(needs[-1].name)}"
