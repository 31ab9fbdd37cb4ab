"""The picture as HTML. Words are HTML, so they wrap and take focus; only marks are SVG."""

from collections.abc import Callable

from ...model.inventory import Inventory
from ...render.markup import escape
from ...render.words import CAVEATS
from . import captions
from .focus import Focus
from .layout import Picture
from .marks import Painter
from .scene import NARROW, Band, Link

LeadsTo = Callable[[str], str]
"""The attributes that make an element open a path."""


def figure_html(picture: Picture, inventory: Inventory, name: str, leads_to: LeadsTo) -> str:
    scene, focus, _ = picture
    painter = Painter(scene.sheet, leads_to=leads_to)
    bands = "".join(_band(band, picture, painter, leads_to) for band in scene.bands)
    side, worth = captions.scale_key(scene)
    kind = f"{'narrow' if scene.sheet is NARROW else 'wide'} {'close' if focus else 'all'}"
    return (
        f'<figure class="picture {kind}"><figcaption>{_trail(focus, name, leads_to)}'
        f'<div aria-live="polite">{_card(focus, inventory)}</div></figcaption>'
        f'<div class="picture-bands">{bands}</div>'
        f'<p class="note picture-key"><i style="width:{100 * side / scene.sheet.width:.3g}%"></i>'
        f"<span>= {worth}</span></p>"
        f'<p class="note">{picture.note}</p></figure>'
    )


def _trail(focus: Focus | None, name: str, leads_to: LeadsTo) -> str:
    *above, (here, _) = [(name, ""), *(captions.trail(focus) if focus else [])]
    steps = "".join(
        f'<button type="button" data-key="{depth}" {leads_to(path)}>{escape(text)}</button>'
        for depth, (text, path) in enumerate(above)
    )
    steps += f'<b data-key="{len(above)}" data-focus tabindex="-1">{escape(here)}</b>'
    if focus and focus.stage.numbered and focus.stage.depth > 1:
        turns = ""
        for change, arrow, label in ((-1, "←", "Previous layer"), (1, "→", "Next layer")):
            number = (focus.number - 1 + change) % focus.stage.depth + 1
            link = leads_to(focus.in_layer(number).path)
            turns += f'<button type="button" aria-label="{label}" {link}>{arrow}</button>'
        steps += f"<span>{turns}</span>"
    return f'<nav class="picture-trail" aria-label="Where you are in the model">{steps}</nav>'


def _card(focus: Focus | None, inventory: Inventory) -> str:
    purpose = escape(captions.purpose(focus, inventory))
    if focus is None:
        caveat = CAVEATS[inventory.certainty]
        note = caveat and f'<p class="note">{caveat}</p>'
        return f"<p>{purpose} Pick any part to look inside.</p>{note}"
    name = f" <code>{escape(focus.piece.tensor.name)}</code>" if focus.piece else ""
    sums = escape(captions.arithmetic(focus, inventory))
    return f'<p>{purpose}</p><p class="note">{sums}{name}</p>'


def _band(band: Band, picture: Picture, painter: Painter, leads_to: LeadsTo) -> str:
    here = picture.focus.path if picture.focus else ""
    width, heading = picture.scene.sheet.width, band.heading
    links = "".join(_button(link, here, leads_to) for link in band.links)
    note = f"<small>{heading.note}</small>" if heading.note else ""
    # The view box is taller than any band, so that the height can change at a steady scale.
    marks = (
        f'<svg viewBox="0 0 {width} 9999" preserveAspectRatio="xMinYMin slice" role="img" '
        f'aria-label="{escape(heading.text)}, drawn to scale" '
        f'style="aspect-ratio:{width}/{max(band.height, 1):.1f}">'
        f"{painter.band(band, picture.chosen)}</svg>"
    )
    title = f"<h3>{_button(heading, '', leads_to)}{note}</h3>"
    inside = f"{title}{marks}<p>{links}</p>" if here else f"{title}<p>{links}</p>{marks}"
    return f'<div data-key="{"in " * bool(here)}{escape(band.key)}">{inside}</div>'


def _button(link: Link, here: str, leads_to: LeadsTo) -> str:
    part = f' data-part="{link.part}"' if link.part else ""
    current = ' aria-current="true"' if here and link.focus == here else ""
    return (
        f'<button type="button"{part} {leads_to(link.focus)}{current}>'
        f"<b>{escape(link.text)}</b> {escape(link.figure)}</button>"
    )
