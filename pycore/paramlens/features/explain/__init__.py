"""Which way of counting gives a number that someone saw."""

from .. import Feature

FEATURE = Feature(
    "explain",
    command="which convention gives a number that you saw",
    view="explain",
    title="I saw a different number",
    section="plan",
    menu="Other numbers",
    options=("number",),
)
