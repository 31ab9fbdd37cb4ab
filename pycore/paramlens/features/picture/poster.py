"""The picture as an image that stands alone."""

from ...model.inventory import Inventory
from ...numerals import short
from ...render.markup import Markup, el, join
from ...render.svg import WIDTH, Drawing, Theme, text, text_width
from . import captions
from .layout import Picture
from .marks import Painter
from .scene import Band, Link, Sheet

SHEET = Sheet(WIDTH, 290_000, 12)
TITLE, SMALL, LINE = 16, 13, 19
LONGEST = 60
SPACE = "\u00a0"  # SVG collapses ordinary spaces.


def poster(picture: Picture, inventory: Inventory, name: str, theme: Theme) -> Drawing:
    scene, focus = picture.scene, picture.focus
    painter = Painter(scene.sheet, theme)
    pieces, y = [], 0.0
    for band in scene.bands:
        heading, y = _heading(band, y + TITLE, theme, listed=not focus)
        marks = painter.band(band, picture.chosen)
        pieces += [heading, el("g", marks, transform=f"translate(0 {y + 9:.1f})")]
        y += band.height + 25
    side, worth = captions.scale_key(scene)
    pieces += [
        el("rect", y=f"{y:.1f}", width=f"{side:.2f}", height=f"{side:.2f}", fill=theme.muted),
        text(side + 6, y + side / 2 + 4.5, f"= {worth}", SMALL, theme.muted),
    ]
    subtitle = captions.purpose(focus, inventory)
    if focus:
        title = f"{name}: {' / '.join(step for step, _ in captions.trail(focus))}"
        subtitle += f" {captions.arithmetic(focus, inventory)}"
    else:
        title = f"{name}: {inventory.marked(inventory.total, short, 'parameters')}, to scale"
    alt, note = f"{title}. {captions.alt_text(scene, inventory)}", picture.note
    return Drawing(title, subtitle, join(pieces), y + side, alt, note)


def _heading(band: Band, y: float, theme: Theme, listed: bool) -> tuple[Markup, float]:
    """The heading, with the band's parts listed beside or below it; and the last baseline."""
    heading = band.heading
    if heading.note:
        heading = heading._replace(figure=f"{heading.figure} ({heading.note})")
    svg = _line([heading], y, theme, TITLE)
    links = band.links if listed else []
    if _width([heading], TITLE) + _width(links, SMALL) <= WIDTH:
        return join(svg, _line(links, y, theme, SMALL, at_end=True)), y
    lines: list[list[Link]] = []
    for link in links:
        if not lines or _width([*lines[-1], link], SMALL) > WIDTH:
            lines.append([])
        lines[-1].append(link)
    for line in lines:
        y += LINE
        svg = join(svg, _line(line, y, theme, SMALL))
    return svg, y


def _width(links: list[Link], size: int) -> float:
    return sum(
        text_width(link.text[:LONGEST], size, bold=True) + text_width(link.figure, SMALL) + 18
        for link in links
    )


def _line(links: list[Link], y: float, theme: Theme, size: int, at_end: bool = False) -> Markup:
    """One text element, so that the viewer places the spans whatever its font."""
    spans = []
    for link in links:
        name = "".join(filter(str.isprintable, link.text[:LONGEST])) + SPACE
        colour = theme.parts.get(link.part, theme.ink)
        bold = el("tspan", name, fill=colour, font_size=size, font_weight=700)
        spans.append(join(bold, link.figure))
    return el(
        "text", join(spans, separator=SPACE * 4), y=f"{y:.1f}", font_size=SMALL, fill=theme.muted,
        x=at_end and WIDTH, text_anchor=at_end and "end",
    )  # fmt: skip
