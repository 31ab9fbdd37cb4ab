"""What a model costs in memory and in arithmetic. Start at `estimate.py`."""

from .. import Feature

FEATURE = Feature(
    "costs",
    command="what it takes to run, fine-tune and train",
    view="costs",
    height=530,
    title="Costs",
    section="plan",
    summary="The memory and arithmetic that it takes to run and to train.",
    settings=("lora", "lora_targets", "lora_whole", "dora", "labels"),
    model_options=("context",),
    options=(
        *("context", "batch", "precision", "cache_precision"),
        *("tokens", "throughput", "card", "cards", "utilisation", "add_tokens"),
    ),
)
