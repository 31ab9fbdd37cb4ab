"""An address is UTF-8, so a site's file names are too, whatever the locale says."""

import os
from pathlib import Path

from .errors import SiteError


def published_name(file: Path, folder: Path) -> str:
    try:
        return os.fsencode(file.relative_to(folder).as_posix()).decode()
    except UnicodeDecodeError:
        cause = "This file's name is not UTF-8, so it can have no address. Rename it."
        raise SiteError(file, 1, cause) from None


def on_disk(folder: Path, name: str) -> Path:
    return folder / os.fsdecode(name.encode(errors="surrogateescape"))
