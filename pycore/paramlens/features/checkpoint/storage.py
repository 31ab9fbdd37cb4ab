"""What a checkpoint stores, as both the panel and the terminal report list it."""

from ...model.inventory import Tensor
from ...model.parts import GROUPS
from ...render import arithmetic
from ...sources.checkpoints.bridge import Cited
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


def of_cited(tensor: Cited) -> str:
    """12 × (1,024 × 1,024), and any remark."""
    working = arithmetic.of_tensor(Tensor("", "", tensor.shape, "other", tensor.copies))
    return f"{working}; {tensor.remark}" if tensor.remark else working
