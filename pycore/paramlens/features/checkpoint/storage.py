"""Bytes on disk, by the parts that figures show."""

from ...model.parts import GROUPS
from ...sources.checkpoints.checkpoint import Checkpoint, Storage


def by_part(checkpoint: Checkpoint) -> list[tuple[str, str, Storage]]:
    """The key, the label and the storage of each part that the files hold."""
    found = []
    for key, (label, roles) in GROUPS.items():
        storage = checkpoint.storage(*roles or (None,))
        if storage.weights:
            mixed = "other" in roles and checkpoint.storage("other").weights
            found.append((key, f"{label} and other" if mixed else label, storage))
    return found
