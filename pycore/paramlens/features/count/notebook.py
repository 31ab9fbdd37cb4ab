"""A count in a notebook: the bar, the table down to each tensor, and the picture."""

from ...model.inventory import Inventory, Tensor
from ...model.model import Model
from ...model.parts import Part, parts
from ...numerals import exact, percent, times
from ...render.markup import Child, Markup, el
from ...render.notebook import THEME, image, notebook_frame
from ...render.notes import notes_html
from ...render.options import Options
from ..picture import panel as picture
from .image import bar_drawing

MOST_ROWS = 200
"""In one part. A checkpoint can have thousands of tensors that do not fold."""


def notebook_html(model: Model) -> Markup:
    inventory = model.inventory
    total = _row(el("b", "Total"), el("b", inventory.marked(inventory.total)), "100%")
    trained = inventory.trainable != inventory.total and _row(
        "Trainable", inventory.marked(inventory.trainable), _share(inventory.trainable, inventory)
    )
    notes = el("ul", notes_html(model, everything=True), style=f"color:{THEME.muted}")
    drawn = image(lambda theme: picture.drawing(model, Options("picture"), theme))
    return notebook_frame(
        image(lambda theme: bar_drawing(model, theme)._replace(note="")),
        el(
            "div.inset",
            (_part(part, inventory) for part in parts(inventory)),
            total,
            trained,
            notes,
        ),
        el("details.inset", el("summary", "Drawn to scale"), drawn, open=True),
    )


def _part(part: Part, inventory: Inventory) -> Markup:
    name = el("b", f"▸ {inventory.heading(part.label)}", style=f"color:{THEME.parts[part.key]}")
    share = _share(part.total, inventory) if part.total else "shared"
    rows = [_tensor(tensor, inventory) for tensor in part.tensors[:MOST_ROWS]]
    if rest := part.tensors[MOST_ROWS:]:
        held = sum(tensor.total for tensor in rest)
        rows.append(_row(f"{exact(len(rest))} more", exact(held), _share(held, inventory)))
    if part.reuses:
        rows.append(_row(f"{part.reuses.label}, counted once under Embeddings", 0, "shared"))
    return el(
        "details",
        el("summary", _row(name, exact(part.total), share), style="display:block"),
        el("div", rows, style="padding-left:1.2em"),
    )


def _tensor(tensor: Tensor, inventory: Inventory) -> Markup:
    shape = times(*tensor.shape)
    copies = f", {exact(tensor.count)} times" if tensor.count > 1 else ""
    working = el("small", f"{tensor.name} · {shape}{copies}", style=f"color:{THEME.muted}")
    return _row((tensor.label, " ", working), exact(tensor.total), _share(tensor.total, inventory))


def _share(count: int, inventory: Inventory) -> str:
    return percent(count, inventory.total, 1)


def _row(name: Child, count: Child, share: str) -> Markup:
    return el(
        "span",
        el("span", name, style="flex:1;min-width:0;overflow-wrap:anywhere"),
        el("span", count),
        el("span", share, style="width:4em;text-align:right"),
        style="display:flex;gap:1em;padding:.35em 0;font-variant-numeric:tabular-nums;"
        f"border-bottom:1px solid {THEME.rule}",
    )
