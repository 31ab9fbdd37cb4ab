"""The driver for files on this machine."""

import os

from ...errors import ModelError, Problem
from ...model.model import Model
from .protocol import Answer, Chunk, Need, drive, shown
from .reading import read, read_folder

DEEPEST = 8
MOST_NAMES = 20_000
"""A home folder could take minutes to list. static/js/dropped.js has the same two limits."""


def open_path(path: str) -> Model:
    """A model's folder, or one of its files."""
    if os.path.isdir(path):
        folder, reading = path, read_folder(_files_under(path))
    else:
        folder, target = os.path.split(path)
        reading = read({target, *(entry.name for entry in _entries(folder))}, target)
    return drive(reading, lambda needs: [answer(folder, need) for need in needs])


def answer(folder: str, need: Need) -> Answer:
    path = os.path.join(folder, need.name)
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            file.seek(need.start)
            return Chunk(file.read(max(min(need.end, size) - need.start, 0)), size)
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        return ModelError(Problem("checkpoint", f"Cannot read {shown(need.name)}: {cause}."))


def _files_under(top: str) -> set[str]:
    files: set[str] = set()
    folders, seen = [""], set()
    for folder in folders:  # It grows as it is walked, so the shallow names come first.
        path = os.path.realpath(os.path.join(top, folder))
        if path in seen or folder.count("/") > DEEPEST or len(files) + len(folders) > MOST_NAMES:
            continue
        seen.add(path)
        for entry in _entries(path):
            if not os.path.isdir(entry):
                files.add(folder + entry.name)
            elif not entry.name.startswith("."):
                folders.append(f"{folder}{entry.name}/")
    return files


def _entries(folder: str) -> "list[os.DirEntry[str]]":
    try:
        return sorted(os.scandir(folder or "."), key=lambda entry: entry.name)
    except OSError:
        return []
