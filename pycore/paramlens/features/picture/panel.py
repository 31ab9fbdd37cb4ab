"""The model drawn to scale. Its one option, `focus`, is the path of the part to look inside."""

from functools import partial

from ...model.inventory import Inventory
from ...model.layers import Role
from ...model.model import Model
from ...model.settings import SETTINGS, Number
from ...model.valid_values import nearest
from ...render.controls import option_attributes
from ...render.full_name import full_name
from ...render.markup import Markup, el, join
from ...render.options import Options
from ...render.svg import Drawing, Theme
from ...render.words import CAVEATS, describe
from . import captions
from .focus import Focus
from .heads import sharing_html
from .layout import Picture, lay_out
from .marks import Attributes, LeadsTo, Painter
from .poster import SHEET, poster
from .scene import NARROW, WIDE, Band, Link
from .structure import WITHOUT_LAYERS

NUDGES = {"layers": "Layers", "width": "Width", "vocab": "Vocabulary", "experts": "Experts"}
_EXTRA_ROLES: tuple[Role, ...] = ("experts", "state_space", "tower")


def controls(model: Model, options: Options) -> Markup:
    """A few changes to try, near enough to the picture to watch it move."""
    settings = model.settings
    steppers = join(
        el(
            "span.picture-nudge",
            label,
            _nudge(model, key, double=False),
            _nudge(model, key, double=True),
            data_key=key,
        )
        for key, label in NUDGES.items()
        if key in settings
    )
    label, value = ("Untie the head", 0) if settings.get("tied") else ("Tie the head", 1)
    tie = el("button", label, type="button", class_="chip", data_set="tied", value=value)
    changes = join(tie if "tied" in settings else None, steppers)
    # A model with more to show leaves a phone no room for them.
    if options.narrow and changes and any(model.inventory.roles[role] for role in _EXTRA_ROLES):
        return el("details", el("summary", "Try a change"), el("div.chips", changes))
    return changes


def body(model: Model, options: Options) -> Markup:
    picture = lay_out(model, options.text("focus"), NARROW if options.narrow else WIDE)
    return figure_html(
        picture,
        model.inventory,
        _capitalised(describe(model)),
        partial(option_attributes, options, "focus"),
    )


def drawing(model: Model, options: Options, theme: Theme) -> Drawing:
    picture = lay_out(model, options.text("focus"), SHEET)
    return poster(picture, model.inventory, _capitalised(full_name(model)), theme)


def _capitalised(name: str) -> str:
    return name[0].upper() + name[1:] if name.startswith(("a ", "your ", "this ")) else name


def _nudge(model: Model, key: str, double: bool) -> Markup:
    """Halves or doubles a setting, as nearly as the others allow."""
    setting, now = SETTINGS[key], model.value(key)
    wanted = max(2 * now, 1) if double else now // 2
    value = nearest(model, setting, wanted) if isinstance(setting, Number) else None
    moves = value is not None and (value > now if double else 0 < value < now)
    action: Attributes = {"data_set": key, "value": value} if moves else {"aria_disabled": True}
    label, sign = ("Double", "×2") if double else ("Halve", "÷2")
    name = f"{label} {NUDGES[key].lower()}, {sign}"
    return el("button", sign, type="button", **action, aria_label=name)


def figure_html(picture: Picture, inventory: Inventory, name: str, leads_to: LeadsTo) -> Markup:
    scene, focus = picture.scene, picture.focus
    painter = Painter(scene.sheet, leads_to=leads_to)
    caption = el("div", _caption(focus, inventory), aria_live="polite")
    side, worth = captions.scale_key(scene)
    square = el("i", style=f"width:{100 * side / scene.sheet.width:.3g}%")
    size, view = "narrow" if scene.sheet is NARROW else "wide", "close" if focus else "all"
    return el(
        f"figure.picture.{size}.{view}",
        el("figcaption", _breadcrumbs(focus, name, leads_to), caption, el("p.note", picture.note)),
        el("div.picture-bands", (_band(band, picture, painter, leads_to) for band in scene.bands)),
        el("p.note.picture-key", square, el("span", f"= {worth}")),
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
    if picture.scene.sheet is NARROW and not here:
        if heading.part == "towers" and len(band.links) > 1:
            links = el("details", el("summary", "Its parts"), links)
        elif band.key in WITHOUT_LAYERS:
            links = el("p", map(_label, band.links))  # The heading leads to the same tables.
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
        is_alone = len(picture.scene.bands) == 1
        heads = sharing_html(picture.heads) if picture.heads and is_alone else None
        return el("div", title, marks, heads, links, data_key=f"in {band.key}")
    return el("div", title, links, marks, data_key=band.key)


def _label(link: Link) -> Markup:
    return el("span", el("b", link.text), f" {link.figure}", data_part=link.part or None)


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
