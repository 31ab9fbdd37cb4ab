"""What a checkpoint's files store, and the bridge from that to the total."""

from .. import Feature

FEATURE = Feature(
    "checkpoint",
    view="checkpoint",
    height=20,
    title="What the file holds",
    section="total",
    needs="checkpoint",
)
