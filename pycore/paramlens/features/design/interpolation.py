"""A search in few steps, since each one builds a model."""

from collections.abc import Callable, Sequence


def most(values: Sequence[int], spent: Callable[[int], int], limit: int) -> int | None:
    """The largest value within the limit. `spent` should be cached, and is nearly linear."""
    low, high = 0, len(values) - 1
    if spent(values[low]) > limit:
        return None
    if spent(values[high]) <= limit:
        return values[high]
    while high - low > 1:
        below, above = spent(values[low]), spent(values[high])
        guess = low + max((limit - below) * (high - low) // (above - below), 1)
        low, high = (guess, high) if spent(values[guess]) <= limit else (low, guess)
    return values[low]
