"""The row as a grid of shaded cells. row.json says where its numbers come from."""

import json
from pkgutil import get_data

from ...model.model import Model
from ...numerals import exact
from ...render.markup import Markup, el
from ...render.options import Options

COLUMNS = 32
PRINTED = 4
SHADES = 6
DARKEST = 0.3
"""A value this far from zero has the last shade."""


def controls(model: Model, options: Options) -> Markup:
    return Markup()


def body(model: Model, options: Options) -> Markup:
    row = json.loads(get_data(__package__, "row.json") or b"")
    values, count = row["values"], exact(len(row["values"]))
    paths: dict[tuple[bool, int], str] = {}
    for index, value in enumerate(values):
        shade = (value < 0, min(SHADES, 1 + int(abs(value) / DARKEST * SHADES)))
        y, x = divmod(index, COLUMNS)
        paths[shade] = paths.get(shade, "") + f"M{x * 9} {y * 9}h8v8h-8z"
    cells = el(
        "svg",
        (
            el("path", d=path, class_="below" if below else None, opacity=round(shade / SHADES, 2))
            for (below, shade), path in sorted(paths.items())
        ),
        el("rect", x=-0.5, y=-0.5, width=PRINTED * 9, height=9),
        viewBox=f"-1 -1 {COLUMNS * 9 + 1} {len(values) // COLUMNS * 9 + 1}",
        role="img",
        aria_label=f"The row’s {count} numbers as shaded cells, with no pattern to be seen",
    )
    first = (el("span", f"{value:.4f}".replace("-", "−")) for value in values[:PRINTED])
    return el(
        "div.token-row",
        el("p", el("b", f"“{row['token']}”"), f" is token {exact(row['id'])}. Its row begins"),
        el("p.token-values", first, "…"),
        cells,
        el(
            "p.token-key",
            el("i"),
            "above zero ",
            el("i.below"),
            "below zero. Fainter is nearer zero.",
        ),
        el(
            "div",
            el("p", el("strong", count), " ", el("span", "so far")),
            el("div"),
            data_tally=True,
            hidden=True,
        ),
    )
