"""Every preset as a dot, by size or date against the share of a role or part."""

from ...model.model import Model
from ...render.controls import segmented, select
from ...render.options import Options
from ...render.preset_menu import preset_menu
from ...render.svg import Drawing, Theme
from ...sources.presets import entries, preset
from .chart import overview_html
from .image import overview_drawing
from .overview import AXES, MEASURES
from .scatter import Mark, Scatter

STORIES = {
    ("embeddings", "size"): "Embeddings shrink as models grow",
    ("experts", "date"): "Experts took over",
}
DEFAULTS = ("embeddings", "size")


def controls(model: Model, options: Options) -> str:
    shown = (options.text("share", DEFAULTS[0]), options.text("by", DEFAULTS[1]))
    stories = ""
    for story, title in STORIES.items():
        share, by = ("" if value in DEFAULTS else value for value in story)
        stories += (
            f'<a class="chip" href="#overview.share={share}&amp;overview.by={by}" data-opens '
            f'aria-current="{str(story == shown).lower()}">{title}</a>'
        )
    find = preset_menu(
        "overview.find", "Find a model", "Find a model…", entries(), options.text("find")
    )
    return (
        f'<div class="chips overview-stories">{stories}</div>'
        f"{select(options, 'share', 'Share of', {key: m.label for key, m in MEASURES.items()})}"
        f"{segmented(options, 'by', 'Along the axis', {by: f'By {by}' for by in AXES})}"
        f"{find}"
    )


def body(model: Model, options: Options) -> str:
    return overview_html(*_scatter(model, options), options.narrow)


def drawing(model: Model, options: Options, theme: Theme) -> Drawing:
    scatter, found = _scatter(model, options)
    story = STORIES.get((options.choice("share", MEASURES), scatter.by))
    return overview_drawing(scatter, found, story, theme)


def _scatter(model: Model, options: Options) -> tuple[Scatter, Mark | None]:
    measure = MEASURES[options.choice("share", MEASURES)]
    scatter = Scatter(model, measure, options.choice("by", AXES))
    sought = preset(options.text("find")) if options.text("find") else None
    return scatter, next((mark for mark in scatter.marks if mark.dot.model is sought), None)
