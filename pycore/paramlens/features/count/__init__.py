"""A model's total and its parts: the bar, the table and the other counts."""

from .. import Feature

FEATURE = Feature(
    "count",
    command="a model's parameters, part by part",
    view="bar",
    height=145,
    controls="sizes,switches,sliders",
    has_image=True,
)
