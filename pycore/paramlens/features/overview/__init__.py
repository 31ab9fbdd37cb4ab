"""The whole gallery in one chart."""

from .. import Feature

FEATURE = Feature(
    "overview",
    view="overview",
    height=440,
    title="Gallery",
    summary="Every preset at once, with your model among them.",
    section="compare",
    has_image=True,
    of_many_models=True,
    options=("share", "by", "find"),
)
