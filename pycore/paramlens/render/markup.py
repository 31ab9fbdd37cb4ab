"""Helpers for writing HTML. The standard `html` module would add its entity table to start-up."""

from functools import lru_cache

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;"})


@lru_cache(maxsize=1024)  # The same labels come round on every move of a slider.
def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def hundredths(fraction: float, decimals: int = 2) -> str:
    """A fraction of a figure's size, as a coordinate from 0 to 100."""
    return f"{100 * fraction:.{decimals}f}".rstrip("0").rstrip(".")
