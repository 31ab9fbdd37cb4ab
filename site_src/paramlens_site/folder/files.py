"""The files of a site's folder, and those that are published as they are."""

import os
from collections.abc import Iterator
from pathlib import Path

from ..file_names import published_name

MARKDOWN = (".md", ".markdown")
WEIGHTS = (".safetensors", ".gguf")
"""A figure may count one that lies beside its post, which is no reason to publish it."""
CLUTTER = ("thumbs.db", "desktop.ini")


def files_under(folder: Path) -> Iterator[Path]:
    """In a fixed order, without hidden files or what editors leave beside their work."""
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:  # A link may lead back to its own folder.
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(filter(_is_meant, folders))
        yield from (Path(parent, name) for name in sorted(filter(_is_meant, names)))


def copied_files(folder: Path) -> dict[str, Path]:
    """By published path: static/ goes to the root, and what lies beside a post stays beside it."""
    static = folder / "static"
    read_only = (*MARKDOWN, *WEIGHTS)
    beside = (f for f in files_under(folder / "posts") if f.suffix.lower() not in read_only)
    return {published_name(file, static): file for file in files_under(static)} | {
        published_name(file, folder): file for file in beside
    }


def is_markdown(file: Path) -> bool:
    return file.suffix.lower() in MARKDOWN


def _is_meant(name: str) -> bool:
    left_over = name.startswith((".", "#")) or name.endswith("~") or name.lower() in CLUTTER
    return name == ".well-known" or not left_over
