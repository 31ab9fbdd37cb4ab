"""A page and a preview image for each model in the gallery, and their index."""

from markdown import markdown

from paramlens.features.count.table import conventions_html
from paramlens.hosts.page.images import social_svg
from paramlens.model.parts import parts
from paramlens.model.settings import SETTINGS, Number, show
from paramlens.numerals import exact
from paramlens.render import arithmetic, words
from paramlens.sources.presets import entries, preset

from . import gallery
from .cache import cached_bytes
from .figures.extension import FigureExtension
from .output import Files
from .page import Page, render_page
from .prerender import preset_version
from .raster import cached_png
from .templating import Templates

INDEX = "models/index.html"


def model_pages(templates: Templates, script: str) -> Files:
    by_publisher: dict[str, list[gallery.Card]] = {}
    for card in gallery.cards():
        by_publisher.setdefault(entries()[card.name].publisher, []).append(card)
    summary = (
        f"Where the parameters of {len(entries())} language models live, exact to the last one."
    )
    index = Page(INDEX, "Models", summary)
    files: Files = {
        **render_page(
            templates, "model-list.html", index, publishers=by_publisher, legend=gallery.legend()
        )
    }
    for name, entry in entries().items():
        model = preset(name)
        finding = " ".join(map(words.as_text, words.finding(model)))
        title = f"{entry.title}: {exact(model.inventory.total)} parameters"
        page = Page(f"models/{name}.html", title, finding, image_path(name), finding)
        sizes = ((SETTINGS[key], value) for key, value in model.settings.items())
        files |= render_page(
            templates,
            "model.html",
            page,
            model=model,
            entry=entry,
            figure=_figure(name, f"../{script}"),
            parts=parts(model.inventory),
            working=arithmetic.of_tensor,
            sizes={size.label: show(value) for size, value in sizes if isinstance(size, Number)},
            conventions=conventions_html(model),
            relatives=[card for card in by_publisher[entry.publisher] if card.name != name],
        )
    return files | {image_path(name): cached_png(social_svg(preset(name))) for name in entries()}


def image_path(name: str) -> str:
    return f"models/{name}.png"


def _figure(name: str, script: str) -> str:
    def draw() -> bytes:
        block = f"```paramlens\nmodel: {name}\n```"
        figures = FigureExtension(script=script, visualiser="../index.html")
        return markdown(block, extensions=[figures]).encode()

    return cached_bytes(draw, "figure", preset_version(name), script).decode()
