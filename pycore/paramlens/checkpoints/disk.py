"""The driver for files on this machine."""

import os

from ..architecture.model import Model
from ..errors import ModelError, Problem
from .choice import is_weights
from .protocol import Answer, Chunk, Need, drive, shown
from .reading import read, read_folder


def open_path(path: str) -> Model:
    """A model's folder, or one of its files."""
    folder, target = (path, None) if os.path.isdir(path) else os.path.split(path)
    names = _files(folder) | ({target} if target else set())
    if not target and "config.json" not in names and not any(map(is_weights, names)):
        # Each quantisation of a large model often has a folder of its own.
        names = {
            f"{sub}/{name}" for sub in names for name in _files(os.path.join(folder, sub))
        } | names
    reading = read(names, target) if target else read_folder(names)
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


def _files(folder: str) -> set[str]:
    try:
        return set(os.listdir(folder or "."))
    except OSError:
        return set()
