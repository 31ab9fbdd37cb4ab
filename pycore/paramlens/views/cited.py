"""A tensor that the bridge from a checkpoint to its parameters names."""

from ..checkpoints.bridge import Cited
from ..inventory import Tensor
from . import arithmetic


def of_cited(tensor: Cited) -> str:
    """12 × (1,024 × 1,024), and any remark."""
    working = arithmetic.of_tensor(Tensor("", "", tensor.shape, "other", tensor.copies))
    return f"{working}; {tensor.remark}" if tensor.remark else working
