"""The split as one setting varies."""

from ...model.editing import setting_of
from .. import Feature

FEATURE = Feature(
    "sweep",
    command="the split as one setting varies",
    view="sweep",
    title="What one setting does",
    section="compare",
    menu="Sweep",
    controls="switches,options",
    has_image=True,
    prerendered=True,
    options=("key", "as"),
    checks={"key": setting_of},
)
