"""Downloads, bytecode and drawings, kept so that later builds are quick and work offline."""

import hashlib
import os
import re
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

import paramlens

UNUSED_SECONDS = 30 * 24 * 3600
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
    """The cache's folder `name`, made by `fill` if need be. It is complete, or it is not there."""
    folder = cache_root() / name
    if folder.is_dir():
        with suppress(OSError):  # A cache that is read-only still serves.
            os.utime(folder)
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix="partial-") as scratch:
        draft = Path(scratch) / name
        draft.mkdir()
        fill(draft)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():  # Otherwise another build got there first.
                raise
    return folder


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
    """Delete what no build has used for a month."""
    for folder in cache_root().iterdir():
        with suppress(OSError):
            if PRUNABLE.fullmatch(folder.name) and (
                time.time() - folder.stat().st_mtime > UNUSED_SECONDS
            ):
                # Moved first, so that a half-deleted folder is never taken for a whole one.
                with tempfile.TemporaryDirectory(dir=folder.parent, prefix="partial-") as scratch:
                    folder.rename(Path(scratch, "unused"))
