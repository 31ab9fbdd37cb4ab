"""The table of parts, each opening down to its tensors, and the table of other counts."""

import re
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
LONGEST_ON_A_PHONE = 150
"""Arithmetic of more characters shows there once its part is opened. Norms get half as many."""
_TAG = re.compile("<[^>]*>")
_FIGURES = join(el("td", "{count}"), el("td", "{share}"))
_PART = el(
    "tbody",
    el(
        "tr.part",
        el("th", el("button", "{label}", type="button", aria_expanded=False), scope="row"),
        "{figures}",
    ),
    el("tr.part.working", el("td", "{working}", colspan=3, class_="{length}")),
    "{rows}",
    data_part="{key}",
)
_CONVENTION = el(
    "tr",
    el("th", "{term} ", el("span", "({used_by})"), el("small", "{rule}"), scope="row"),
    el("td", "{before}{digits}{after}"),
)


def table_html(inventory: Inventory, *, tensors: bool = True) -> Markup:
    """Without `tensors`, each part has a comment as a placeholder for its `tensor_rows`."""
    total, found, namer = inventory.total, parts(inventory), factors.Namer()
    rows = tensor_rows(inventory, namer) if tensors else {p.key: comment(p.key) for p in found}
    counts = inventory.heading("Parameters").replace("at least", "at\xa0least")
    footer = el("tr", el("th", inventory.heading("Total"), scope="row"), _figures(total, total))
    return el(
        "table.parts",
        _head(counts),
        (_part(part, total, rows[part.key], namer) for part in found),
        el("tfoot", footer),
    )


def tensor_rows(inventory: Inventory, namer: factors.Namer | None = None) -> dict[str, Markup]:
    from ..picture.glossary import of_tensor

    def row(tensor: Tensor, count: int, working: Child) -> Markup:
        name = el("th", el("span", tensor.label, data_means=of_tensor(tensor)), scope="row")
        below = el("td", working, " ", el("code", tensor.name), colspan=3)
        return join(el("tr.tensor", name, _figures(count, total)), el("tr.tensor.working", below))

    total, rows, namer = inventory.total, {}, namer or factors.Namer()
    for part in parts(inventory):
        own = [row(t, t.total, factors.tensor_html(t, namer)) for t in part.tensors]
        if part.reuses:
            own.append(row(part.reuses, 0, el("span", "counted once, under Embeddings")))
        rows[part.key] = join(own)
    return rows


def conventions_html(model: Model) -> Markup:
    rows = []
    for c in worth_showing(model):
        before, digits, after = model.inventory.marked(c.value).partition(exact(c.value))
        figure = {"before": before, "digits": digits and _digits(c.value), "after": after}
        rows.append(_CONVENTION.fill(term=c.term, used_by=c.used_by, rule=c.rule, **figure))
    return (
        el("table.conventions", rows) if rows else el("p.note", "We know of none for this model.")
    )


def _part(part: Part, total: int, rows: Markup, namer: factors.Namer) -> Markup:
    figures = (
        _figures(part.total, total) if part.total else _FIGURES.fill(count="0", share="shared")
    )
    working = factors.tensors_html(part.tensors, namer)
    if part.reuses and not part.tensors:
        working = join("shared with the embeddings: ", factors.tensor_html(part.reuses, namer))
    most = LONGEST_ON_A_PHONE // 2 if part.key == "rest" else LONGEST_ON_A_PHONE
    length = "long" if len(_TAG.sub("", working)) > most else "short"
    return _PART.fill(
        key=part.key, label=part.label, figures=figures, length=length, working=working, rows=rows
    )


def _figures(count: int, total: int) -> Markup:
    return _FIGURES.fill(count=_digits(count), share=percent(count, total, 1))


def _digits(count: int) -> str:
    return breakable(exact(count), ",") if count >= WRAP_DIGITS_FROM else exact(count)


@cache
def _head(counts: str) -> Markup:
    return table_head("Part", counts, "Share")
