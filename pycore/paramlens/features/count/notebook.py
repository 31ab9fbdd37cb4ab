"""A figure that needs no style sheet, for notebooks."""

from ...model.model import Model
from ...numerals import exact
from ...render import words
from ...render.markup import Child, Markup, el, hundredths
from ...render.notes import notes_html
from ...render.palette import PALETTE
from .bar import segments


def notebook_html(model: Model) -> Markup:
    def row(label: Child, count: str, share: str) -> Markup:
        return el("tr", el("th", label, style="text-align:left"), el("td", count), el("td", share))

    inventory, marks, rows = model.inventory, [], []
    for part, _, size, share in segments(inventory):
        colour = PALETTE[part.key].light
        if part.total:
            marks.append(el("div", style=f"width:{hundredths(size, 3)}%;background:{colour}"))
        label = el("span", "■", style=f"color:{colour}"), f" {part.label}"
        rows.append(row(label, exact(part.total), share if part.total else "shared"))
    rows.append(row("Total", inventory.marked(inventory.total), "100%"))
    return el(
        "div",
        el("p", el("b", words.as_text(words.finding(model).headline))),
        el("div", marks, style="display:flex;height:2em"),
        el("table", rows, cellpadding=4, style="text-align:right"),
        el("p", words.active_caption(inventory)) if inventory.routing else None,
        el("ul", notes_html(model, everything=True)),
        style="max-width:40em",
    )
