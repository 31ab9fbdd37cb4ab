"""The table of parts, each opening down to its tensors, and the table of other counts."""

from functools import cache

from ...model.inventory import Inventory, Tensor
from ...model.model import Model
from ...model.parts import Part, parts
from ...numerals import exact, percent
from ...render import factors
from ...render.markup import (
    Child,
    Markup,
    breakable,
    comment,
    el,
    join,
    table_head,
)
from .conventions import worth_showing

WRAP_DIGITS_FROM = 10**15
"""Longer counts would overflow a phone's screen."""


def table_html(inventory: Inventory, *, tensors: bool = True) -> Markup:
    """Without `tensors`, each part has a comment as a placeholder for its `tensor_rows`."""
    total, found, namer = inventory.total, parts(inventory), factors.Namer()
    rows = tensor_rows(inventory) if tensors else {p.key: comment(p.key) for p in found}
    counts = inventory.heading("Parameters").replace("at least", "at\xa0least")
    footer = el("tr", el("th", inventory.heading("Total"), scope="row"), _figures(total, total))
    return el(
        "table.parts",
        _head(counts),
        (_part(part, total, rows[part.key], namer) for part in found),
        el("tfoot", footer),
    )


def tensor_rows(inventory: Inventory) -> dict[str, Markup]:
    from ..picture.glossary import of_tensor

    def row(tensor: Tensor, count: int, working: Child) -> Markup:
        name = el("th", el("span", tensor.label, data_means=of_tensor(tensor)), scope="row")
        below = el("td", working, " ", el("code", tensor.name), colspan=3)
        return join(el("tr.tensor", name, _figures(count, total)), el("tr.tensor.working", below))

    total, rows, namer = inventory.total, {}, factors.Namer()
    for part in parts(inventory):
        own = [row(t, t.total, factors.tensor_html(t, namer)) for t in part.tensors]
        if part.reuses:
            own.append(row(part.reuses, 0, el("span", "counted once, under Embeddings")))
        rows[part.key] = join(own)
    return rows


def conventions_html(model: Model) -> Markup:
    rows = []
    for c in worth_showing(model):
        term = _term(c.term, c.used_by, c.rule)
        before, digits, after = model.inventory.marked(c.value).partition(exact(c.value))
        rows.append(el("tr", term, el("td", before, digits and _digits(c.value), after)))
    return (
        el("table.conventions", rows) if rows else el("p.note", "We know of none for this model.")
    )


def _part(part: Part, total: int, rows: Markup, namer: factors.Namer) -> Markup:
    figures = _figures(part.total, total) if part.total else (el("td", 0), el("td", "shared"))
    summary = el("tr.part", _part_name(part.label), *figures)
    working = factors.tensors_html(part.tensors, namer)
    if part.reuses and not part.tensors:
        working = join("shared with the embeddings: ", factors.tensor_html(part.reuses, namer))
    below = el("tr.part.working", el("td", working, colspan=3))
    return el("tbody", summary, below, rows, data_part=part.key)


def _figures(count: int, total: int) -> tuple[Markup, Markup]:
    return el("td", _digits(count)), el("td", percent(count, total, 1))


def _digits(count: int) -> str:
    return breakable(exact(count), ",") if count >= WRAP_DIGITS_FROM else exact(count)


# Cached, since most cells stay the same while a slider is dragged.
@cache
def _head(counts: str) -> Markup:
    return table_head("Part", counts, "Share")


@cache
def _term(term: str, used_by: str, rule: str) -> Markup:
    return el("th", term, " ", el("span", f"({used_by})"), el("small", rule), scope="row")


@cache
def _part_name(label: str) -> Markup:
    return el("th", el("button", label, type="button", aria_expanded=False), scope="row")
