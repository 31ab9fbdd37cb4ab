"""Zip files as dictionaries."""

import io
import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path


def read_zip(path: Path | io.BytesIO) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """Undated, so that builds repeat. Uncompressed, because one gzip over it all is smaller."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    return buffer.getvalue()


def without(archive: bytes, sources: Collection[str]) -> bytes:
    """Less the bytecode of these source files."""
    files = read_zip(io.BytesIO(archive))
    return zip_bytes({name: raw for name, raw in files.items() if name[:-1] not in sources})
