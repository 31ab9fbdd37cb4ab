"""The split as one setting varies."""

from ...model.editing import setting_of
from .. import Feature

FEATURE = Feature(
    "sweep",
    command="the split as one setting varies",
    view="sweep",
    height=370,
    title="Sweep",
    section="compare",
    summary="What one setting does to the split, over its whole range.",
    controls="switches,options",
    has_image=True,
    prerendered=True,
    options=("key", "as"),
    checks={"key": setting_of},
)
