"""Bytes on disk, by the parts that figures show."""

from ..checkpoints.checkpoint import Checkpoint, Storage
from .parts import GROUPS


def by_part(checkpoint: Checkpoint) -> list[tuple[str, str, Storage]]:
    """The key, the label and the storage of each part that the files hold."""
    found = []
    for key, (label, roles) in GROUPS.items():
        storage = checkpoint.storage(*roles or (None,))
        if storage.weights:
            mixed = "other" in roles and checkpoint.storage("other").weights
            found.append((key, f"{label} and other" if mixed else label, storage))
    return found
