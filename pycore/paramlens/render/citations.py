"""A tensor that the bridge from a checkpoint to its parameters names."""

from ..model.inventory import Tensor
from ..sources.checkpoints.bridge import Cited
from . import arithmetic


def of_cited(tensor: Cited) -> str:
    """12 × (1,024 × 1,024), and any remark."""
    working = arithmetic.of_tensor(Tensor("", "", tensor.shape, "other", tensor.copies))
    return f"{working}; {tensor.remark}" if tensor.remark else working
