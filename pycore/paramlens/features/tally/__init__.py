"""A model built up part by part, drawn in squares of width × width, with its sum so far."""

from .. import Feature

FEATURE = Feature(
    "tally",
    view="tally",
    height=350,
    has_own_total=True,
    options=("upto", "new", "show", "key", "values"),
)
