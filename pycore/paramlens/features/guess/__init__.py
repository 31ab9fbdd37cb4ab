"""The reader's guess at a model's split, and later that guess against the truth."""

from .. import Feature

FEATURE = Feature(
    "guess", view="guess", height=90, has_own_total=True, options=("first", "second", "show")
)
