"""What a model costs in memory and in arithmetic. Start at `estimate.py`."""

from .. import Feature

FEATURE = Feature(
    "costs",
    command="memory, cache and compute",
    view="costs",
    title="What it costs",
    section="plan",
    menu="Costs",
    options=("context", "batch", "precision", "cache_precision"),
)
