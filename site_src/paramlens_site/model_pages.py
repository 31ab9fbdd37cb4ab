"""A page and a preview image for each model in the gallery, and their index."""

from markdown import markdown

from paramlens.features.count.table import conventions_html
from paramlens.features.registry import MAIN_VIEW
from paramlens.hosts.page.images import social_svg
from paramlens.model.parts import parts
from paramlens.model.settings import SETTINGS, Number, show
from paramlens.numerals import exact
from paramlens.render import arithmetic, words
from paramlens.sources.presets import entries, preset

from . import gallery
from .cache import cached_bytes, fingerprint
from .figures.extension import FigureExtension
from .figures.markup import figure_styles
from .folder.site import Site
from .output import Files
from .page import Page, render_page
from .palette import palette_css
from .prerender import preset_version
from .raster import cached_png
from .templating import Templates

INDEX = "models/index.html"
MOST_RELATIVES = 3
"""One row of cards. The index has the others."""


def model_pages(site: Site, templates: Templates, script: str, page_styles: str) -> Files:
    """`page_styles` are those that other pages hold. These pages are many, so they share them."""
    names = list(entries() if site.gallery is None else site.gallery)
    # Every other page's link preview is the default model's.
    previews = dict.fromkeys([*names, site.default_model])
    files: Files = {image_path(name): cached_png(social_svg(preset(name))) for name in previews}
    if not names:
        return files
    styles = {"page": palette_css() + page_styles, "figure": figure_styles(MAIN_VIEW)}
    sheets = {key: f"assets/{key}-{fingerprint(css.encode())}.css" for key, css in styles.items()}
    files |= {sheets[key]: css for key, css in styles.items()}

    by_publisher: dict[str, list[gallery.Card]] = {}
    for card in gallery.cards():
        if card.name in names:
            by_publisher.setdefault(entries()[card.name].publisher, []).append(card)
    counted = f"{len(names)} language models" if len(names) > 1 else "one language model"
    index = Page(INDEX, "Models", f"Where the parameters of {counted} live, exact to the last one.")
    files |= render_page(
        templates,
        "model-list.html",
        index,
        publishers=by_publisher,
        legend=gallery.legend(names),
    )
    for name in names:
        entry = entries()[name]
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
            stylesheets=sheets,
            figure=_figure(name, script, site.visualiser, sheets["figure"]),
            parts=parts(model.inventory),
            working=arithmetic.of_tensor,
            sizes={size.label: show(value) for size, value in sizes if isinstance(size, Number)},
            conventions=conventions_html(model),
            relatives=_nearest(name, by_publisher[entry.publisher]),
            publisher_count=len(by_publisher[entry.publisher]),
        )
    return files


def image_path(name: str) -> str:
    return f"models/{name}.png"


def _nearest(name: str, cards: list[gallery.Card]) -> list[gallery.Card]:
    """Those of its own series first, and then by size."""
    series, total = entries()[name].series, preset(name).inventory.total

    def distance(card: gallery.Card) -> tuple[bool, float]:
        other = preset(card.name).inventory.total
        return entries()[card.name].series != series, max(total, other) / min(total, other)

    return sorted((card for card in cards if card.name != name), key=distance)[:MOST_RELATIVES]


def _figure(name: str, script: str, visualiser: str, stylesheet: str) -> str:
    def draw() -> bytes:
        figures = FigureExtension(
            script=f"../{script}", visualiser=f"../{visualiser}", stylesheet=f"../{stylesheet}"
        )
        return markdown(f"```paramlens\nmodel: {name}\n```", extensions=[figures]).encode()

    return cached_bytes(draw, "figure", preset_version(name), script, visualiser).decode()
