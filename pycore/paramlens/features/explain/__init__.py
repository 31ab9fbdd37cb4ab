"""Which way of counting gives a number that someone saw."""

from .. import Feature

FEATURE = Feature(
    "explain",
    command="which convention gives a number that you saw",
    view="explain",
    height=250,
    title="Why is my number different?",
    section="total",
    options=("number",),
)
