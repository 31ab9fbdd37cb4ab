"""The table of parts, each opening down to its tensors, and the table of other counts."""

from functools import cache, lru_cache

from ...model.inventory import Inventory, Tensor
from ...model.model import Model
from ...model.parts import Part, parts
from ...numerals import exact, percent
from ...render import arithmetic
from ...render.markup import (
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
        _head(counts),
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
        term = _term(c.term, c.used_by, c.rule)
        before, digits, after = model.inventory.marked(c.value).partition(exact(c.value))
        rows.append(el("tr", term, el("td", before, digits and _digits(c.value), after)))
    return el("table.conventions", rows)


def _part(part: Part, total: int, rows: Markup) -> Markup:
    figures = _figures(part.total, total) if part.total else (el("td", 0), el("td", "shared"))
    summary = el("tr.part", _part_name(part.label), *figures)
    return el("tbody", summary, _part_working(arithmetic.of_part(part)), rows, data_part=part.key)


def _tensor(tensor: Tensor, figures: tuple[Markup, Markup], working: str) -> Markup:
    row = el("tr.tensor", el("th", tensor.label, scope="row"), *figures)
    return join(row, _tensor_working(working, tensor.name))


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


@lru_cache(maxsize=32)
def _part_working(working: str) -> Markup:
    """Lines may break after a plus, but not inside a product."""
    terms = [el("span", term) for term in working.replace(" + ", " +\n").split("\n")]
    return el("tr.part.working", el("td", join(terms, separator=" "), colspan=3))


@lru_cache(maxsize=256)
def _tensor_working(working: str, name: str) -> Markup:
    return el("tr.tensor.working", el("td", el("span", working), " ", el("code", name), colspan=3))
