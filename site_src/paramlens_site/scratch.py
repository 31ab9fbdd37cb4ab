"""Folders for unfinished work, which the next build clears away if this one is killed."""

import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

LONGEST_BUILD_SECONDS = 3600


@contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    clear_abandoned(parent, prefix)
    with ExitStack() as held, tempfile.TemporaryDirectory(dir=parent, prefix=prefix) as name:
        with suppress(OSError):  # Not every disk has locks.
            held.enter_context(_locked(Path(name)))
        yield Path(name)


def clear_abandoned(parent: Path, prefix: str) -> None:
    for folder in parent.glob(f"{prefix}*"):
        with suppress(OSError):
            if re.fullmatch(r"\w{8}", folder.name.removeprefix(prefix)) and _is_abandoned(folder):
                shutil.rmtree(folder)


def _is_abandoned(folder: Path) -> bool:
    """The system frees a lock however its process ends. Without a lock, only age can tell."""
    try:
        if any(folder.iterdir()):  # An empty one may be about to be locked.
            with _locked(folder):
                return True
    except BlockingIOError:
        return False
    except OSError:
        pass
    return time.time() - folder.stat().st_mtime > LONGEST_BUILD_SECONDS


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    if sys.platform == "win32":
        raise OSError("Windows cannot lock a folder.")
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)
