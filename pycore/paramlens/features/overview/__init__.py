"""The whole gallery in one chart."""

from .. import Feature

FEATURE = Feature(
    "overview",
    view="overview",
    title="The whole gallery at once",
    section="compare",
    has_image=True,
    of_many_models=True,
    options=("share", "by", "find"),
)
