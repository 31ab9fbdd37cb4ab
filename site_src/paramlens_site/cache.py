"""Downloads, bytecode and drawings, kept so that later builds are quick and work offline."""

import hashlib
import json
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

import paramlens

from .scratch import LONGEST_BUILD_SECONDS, clear_abandoned, scratch_folder

UNUSED_SECONDS = 30 * 24 * 3600
MOST_IDLE_BYTES = 300_000_000
CHECKSUMS = ".checksums.json"
SCRATCH = "paramlens-unfinished-"
PRUNABLE = re.compile(r"(npm|modules|library|gzip|made)-[0-9a-f]{12}|partial-\w{8}")
"""Only what a build names: PARAMLENS_CACHE may be a folder with other things in it."""


def cache_root() -> Path:
    return Path(
        os.environ.get("PARAMLENS_CACHE") or platformdirs.user_cache_dir("paramlens")
    ).absolute()


def fingerprint(*contents: bytes) -> str:
    digest = hashlib.sha256()
    for content in contents:
        digest.update(hashlib.sha256(content).digest())
    return digest.hexdigest()[:12]


def cached_folder(name: str, fill: Callable[[Path], None]) -> Path:
    """The cache's folder `name`, made by `fill` if it is missing or any file of it has changed."""
    folder = cache_root() / name
    with suppress(OSError):  # A cache that is read-only still serves.
        os.utime(folder)  # First, so that no other build prunes it from here on.
    if _is_whole(folder):
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(folder.parent, SCRATCH) as scratch:
        draft = scratch / name
        draft.mkdir()
        fill(draft)
        files = (path for path in draft.rglob("*") if path.is_file())
        checksums = {file.relative_to(draft).as_posix(): _checksum(file) for file in files}
        (draft / CHECKSUMS).write_text(json.dumps(checksums))
        # Another build may have got there first, and be reading it.
        if os.path.lexists(folder) and not _is_whole(folder):
            with suppress(FileNotFoundError):
                folder.rename(scratch / "damaged")
        try:
            draft.rename(folder)
        except OSError:
            if not _is_whole(folder):
                raise
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        checksums = json.loads((folder / CHECKSUMS).read_bytes()).items()
        return bool(checksums) and all(_checksum(folder / n) == known for n, known in checksums)
    except (OSError, ValueError, AttributeError):
        return False


def _checksum(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def cached_bytes(make: Callable[[], bytes], *inputs: str | bytes) -> bytes:
    """What `make` returns, which must depend on `inputs` alone."""

    def fill(folder: Path) -> None:
        (folder / "content").write_bytes(make())

    key = fingerprint(*(part.encode() if isinstance(part, str) else part for part in inputs))
    return (cached_folder(f"made-{key}", fill) / "content").read_bytes()


def package_files() -> dict[str, Path]:
    """Every file of the core and the generator, by its name in a wheel."""
    return {
        path.relative_to(package.parent).as_posix(): path
        for package in (Path(paramlens.__file__).parent, Path(__file__).parent)
        for path in sorted(package.rglob("[!.]*.*"))
        if "__pycache__" not in path.parts and path.is_file()
    }


@cache
def code_version() -> str:
    return fingerprint(*(path.read_bytes() for path in package_files().values()))


def prune() -> None:
    """Delete what no build has used for a month, and the oldest of a cache that has grown large.

    What was used in the last hour stays, since another build may be reading it.
    """
    clear_abandoned(cache_root(), SCRATCH)
    entries = []
    for folder in cache_root().glob("*-*"):
        with suppress(OSError):
            if PRUNABLE.fullmatch(folder.name) and _idle(folder) > LONGEST_BUILD_SECONDS:
                size = sum(path.lstat().st_size for path in folder.rglob("*"))
                entries.append((_idle(folder), size, folder))
    held = 0
    for idle, size, folder in sorted(entries):
        held += size
        with suppress(OSError):
            is_spare = idle > UNUSED_SECONDS or held > MOST_IDLE_BYTES
            if is_spare and _idle(folder) > LONGEST_BUILD_SECONDS:  # It may be in use by now.
                with scratch_folder(folder.parent, SCRATCH) as scratch:
                    folder.rename(scratch / "unused")


def _idle(folder: Path) -> float:
    return time.time() - folder.stat().st_mtime
