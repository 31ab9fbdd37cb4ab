"""What a model costs in memory and in arithmetic. Start at `estimate.py`."""

from .. import Feature

FEATURE = Feature(
    "costs",
    command="memory, cache and compute",
    view="costs",
    title="Costs",
    section="plan",
    summary="The memory and arithmetic that it takes to run and to train.",
    settings=("lora", "lora_targets", "labels"),
    model_options=("context",),
    options=("context", "batch", "precision", "cache_precision"),
)
