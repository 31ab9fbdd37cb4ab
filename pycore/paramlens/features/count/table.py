"""The table of parts, each opening down to its tensors, and the table of other counts."""

from ...model.inventory import Inventory, Tensor
from ...model.model import Model
from ...model.parts import Part, parts
from ...numerals import exact, percent
from ...render import arithmetic
from ...render.markup import (
    Child,
    Markup,
    breakable,
    comment,
    el,
    join,
    table_head,
)
from .conventions import conventions

WRAP_DIGITS_FROM = 10**15
"""Longer counts would overflow a phone's screen."""


def table_html(inventory: Inventory, *, tensors: bool = True) -> Markup:
    """Without `tensors`, each part has a comment as a placeholder for its `tensor_rows`."""
    total, found = inventory.total, parts(inventory)
    rows = tensor_rows(inventory) if tensors else {p.key: comment(p.key) for p in found}
    counts = inventory.heading("Parameters").replace("at least", "at\xa0least")
    footer = el("tr", el("th", inventory.heading("Total"), scope="row"), _figures(total, total))
    return el(
        "table.parts",
        table_head("Part", counts, "Share"),
        (_part(part, total, rows[part.key]) for part in found),
        el("tfoot", footer),
    )


def tensor_rows(inventory: Inventory) -> dict[str, Markup]:
    total, rows = inventory.total, {}
    for part in parts(inventory):
        own = [_tensor(t, _figures(t.total, total), arithmetic.of_tensor(t)) for t in part.tensors]
        if part.reuses:
            own.append(_tensor(part.reuses, _figures(0, total), "counted once, under Embeddings"))
        rows[part.key] = join(own)
    return rows


def conventions_html(model: Model) -> Markup:
    rows = []
    for c in conventions(model):
        term = el("th", c.term, " ", el("span", f"({c.used_by})"), el("small", c.rule), scope="row")
        before, digits, after = model.inventory.marked(c.value).partition(exact(c.value))
        rows.append(el("tr", term, el("td", before, digits and _digits(c.value), after)))
    return el("table.conventions", rows)


def _part(part: Part, total: int, rows: Markup) -> Markup:
    figures = _figures(part.total, total) if part.total else (el("td", 0), el("td", "shared"))
    name = el("th", el("button", part.label, type="button", aria_expanded=False), scope="row")
    # Lines may break after a plus, but not inside a product.
    terms = arithmetic.of_part(part).replace(" + ", " +\n").split("\n")
    working = el("td", join([el("span", term) for term in terms], separator=" "), colspan=3)
    summary = el("tr.part", name, *figures), el("tr.part.working", working)
    return el("tbody", *summary, rows, data_part=part.key)


def _tensor(tensor: Tensor, figures: Child, working: str) -> Markup:
    cell = el("td", el("span", working), " ", el("code", tensor.name), colspan=3)
    name = el("th", tensor.label, scope="row")
    return join(el("tr.tensor", name, figures), el("tr.tensor.working", cell))


def _figures(count: int, total: int) -> tuple[Markup, Markup]:
    return el("td", _digits(count)), el("td", percent(count, total, 1))


def _digits(count: int) -> str:
    return breakable(exact(count), ",") if count >= WRAP_DIGITS_FROM else exact(count)
