"""The picture as HTML. Words are HTML, so they wrap and take focus; only marks are SVG."""

from ...model.inventory import Inventory
from ...render.markup import Markup, el, join
from ...render.words import CAVEATS
from . import captions
from .focus import Focus
from .layout import Picture
from .marks import LeadsTo, Painter
from .scene import NARROW, Band, Link


def figure_html(picture: Picture, inventory: Inventory, name: str, leads_to: LeadsTo) -> Markup:
    scene, focus, _ = picture
    painter = Painter(scene.sheet, leads_to=leads_to)
    caption = el("div", _caption(focus, inventory), aria_live="polite")
    side, worth = captions.scale_key(scene)
    square = el("i", style=f"width:{100 * side / scene.sheet.width:.3g}%")
    size, view = "narrow" if scene.sheet is NARROW else "wide", "close" if focus else "all"
    return el(
        f"figure.picture.{size}.{view}",
        el("figcaption", _breadcrumbs(focus, name, leads_to), caption),
        el("div.picture-bands", (_band(band, picture, painter, leads_to) for band in scene.bands)),
        el("p.note.picture-key", square, el("span", f"= {worth}")),
        el("p.note", picture.note),
    )


def _breadcrumbs(focus: Focus | None, name: str, leads_to: LeadsTo) -> Markup:
    *above, (here, _) = [(name, ""), *(captions.trail(focus) if focus else [])]
    steps = [
        el("button", text, type="button", data_key=depth, **leads_to(path))
        for depth, (text, path) in enumerate(above)
    ]
    steps.append(el("b", here, data_key=len(above), data_focus=True, tabindex=-1))
    if focus and focus.stage.numbered and focus.stage.depth > 1:
        arrows = []
        for change, arrow, label in ((-1, "←", "Previous layer"), (1, "→", "Next layer")):
            number = (focus.number - 1 + change) % focus.stage.depth + 1
            link = leads_to(focus.in_layer(number).path)
            arrows.append(el("button", arrow, type="button", aria_label=label, **link))
        steps.append(el("span", arrows))
    return el("nav.picture-trail", steps, aria_label="Where you are in the model")


def _caption(focus: Focus | None, inventory: Inventory) -> Markup:
    purpose = captions.purpose(focus, inventory)
    if focus is None:
        caveat = CAVEATS[inventory.certainty]
        invitation = el("p", f"{purpose} Pick any part to look inside.")
        return join(invitation, caveat and el("p.note", caveat))
    name = focus.piece and (" ", el("code", focus.piece.tensor.name))
    return join(el("p", purpose), el("p.note", captions.arithmetic(focus, inventory), name))


def _band(band: Band, picture: Picture, painter: Painter, leads_to: LeadsTo) -> Markup:
    here = picture.focus.path if picture.focus else ""
    width, heading = picture.scene.sheet.width, band.heading
    title = el("h3", _button(heading, "", leads_to), heading.note and el("small", heading.note))
    links = el("p", (_button(link, here, leads_to) for link in band.links))
    marks = el(
        "svg",
        painter.band(band, picture.chosen),
        # Taller than any band, so that the height can change without rescaling the marks.
        viewBox=f"0 0 {width} 9999",
        preserveAspectRatio="xMinYMin slice",
        role="img",
        aria_label=f"{heading.text}, drawn to scale",
        style=f"aspect-ratio:{width}/{max(band.height, 1):.1f}",
    )
    if here:
        return el("div", title, marks, links, data_key=f"in {band.key}")
    return el("div", title, links, marks, data_key=band.key)


def _button(link: Link, here: str, leads_to: LeadsTo) -> Markup:
    return el(
        "button",
        el("b", link.text),
        f" {link.figure}",
        type="button",
        data_part=link.part or None,
        **leads_to(link.focus),
        aria_current=True if here and link.focus == here else None,
    )
