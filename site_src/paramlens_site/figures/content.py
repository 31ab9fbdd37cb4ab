"""What is inside an article's figure: the slots of the page's own view, a panel, and controls."""

import re

from paramlens.features.registry import VIEWS
from paramlens.hosts.page.link import OF_MANY_MODELS, Link
from paramlens.hosts.page.panels import draw_panel
from paramlens.hosts.page.view import view
from paramlens.render.controls import setting_field, size_picker
from paramlens.render.markup import Markup, el, join


def content_html(link: Link) -> Markup:
    """Raises ModelError for an option that the link's panel refuses."""
    drawn = view(link.model)

    def slot(tag: str, name: str) -> Markup:
        return el(tag, Markup(drawn["slots"][name]), data_slot=name)

    controls = [
        size_picker(link.model.name, compact=True)
        if key == "sizes"
        else setting_field(key, drawn["fields"].get(key), compact=True)
        for key in link.shown_controls()
        if key != "options"
    ]
    figure = slot("div.bar", "bar") if link.view == "bar" else _panels(link)
    settings = el("div.settings", controls)
    if link.view in OF_MANY_MODELS or VIEWS[link.view].has_own_total:
        return join(figure, settings)
    total = el("p.total", slot("strong", "total"), " ", slot("span", "name"), aria_live="polite")
    # The picture's height follows the model, so controls below it would move under the finger.
    parts = (settings, figure) if link.view == "picture" else (figure, settings)
    return join(slot("p.headline", "headline"), total, *parts, slot("ul.notes", "notes"))


def _panels(link: Link) -> Markup:
    """The figure's width is not known yet, so a view with two layouts has both."""
    wide, narrow = (draw_panel(link.model, link.options(n), strict=True) for n in (False, True))
    if wide == narrow:
        return _panel(link, wide, "panel")
    # An SVG cannot refer to what is inside a hidden one, so the two copies share no id.
    phone: str = _panel(link, narrow, "panel when-narrow")
    for name in set(re.findall(r' id="([\w-]+)"', phone)):
        phone = re.sub(rf'( id="|href="#|url\(#){name}\b(?!-)', rf"\1narrow-{name}", phone)
    return join(_panel(link, wide, "panel when-wide"), Markup(phone))


def _panel(link: Link, drawn: dict[str, str], classes: str) -> Markup:
    """Its controls, the place for a refusal, and its body, as static/js/panel.js expects."""
    shown = "options" in link.shown_controls()
    options = el("div.options", Markup(drawn["controls"]) if shown else None, hidden=not shown)
    body = el("div", Markup(drawn["body"]))
    return el("div", options, el("div"), body, class_=classes, data_panel=link.view, tabindex=-1)
