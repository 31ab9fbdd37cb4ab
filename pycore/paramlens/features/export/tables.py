"""The table of tensors, as CSV and as Markdown. A checkpoint's names are anyone's text."""

import re
from collections.abc import Iterable, Sequence

from ...errors import one_line
from ...model.inventory import Tensor
from ...model.model import Model
from ...model.parts import parts
from ...numerals import exact, percent
from ...render.notes import caveat, file_warnings
from .result import Export

CSV_COLUMNS = ("part", "role", "name", "description", "shape", "count", "parameters")
WIDEST_PADDING = 48
_STARTS_A_FORMULA = re.compile(r'(^|[;,])(?=[\s"]*[=+\-@])')
"""After a separator too, since a spreadsheet set to semicolons would start a cell there."""
_ENTITIES = str.maketrans({c: f"&#{ord(c)};" for c in "&<>|~$:@\\`*_[]"})


def csv_export(model: Model) -> Export:
    """One row for each kind of tensor, and no row of totals, so that a column sums to the total."""
    certainty = model.inventory.certainty
    marks = {
        "certainty": "" if certainty == "exact" else certainty,
        "warning": " ".join([*model.blueprint.warnings, *file_warnings(model)]),
    }
    marks = {column: text for column, text in marks.items() if text}
    rows: list[Iterable[object]] = [[*CSV_COLUMNS, *marks]]
    for part in parts(model.inventory):
        for t in part.tensors:
            # Plain letters, since Excel reads a file without a byte-order mark in a local encoding.
            shape, label = " x ".join(map(str, t.shape)), t.label.replace("’", "'")
            rows.append(
                (part.label, t.role, t.name, label, shape, t.count, t.total, *marks.values())
            )
    return Export("".join(",".join(map(_cell, row)) + "\n" for row in rows), "tensors.csv")


def markdown_export(model: Model) -> Export:
    inventory = model.inventory
    total, found, counts = inventory.total, parts(inventory), inventory.heading("Parameters")

    def figures(count: int) -> tuple[str, str]:
        return exact(count), percent(count, total, 1)

    summary = [
        ("Part", counts, "Share"),
        *((p.label, *(figures(p.total) if p.total else ("0", "shared"))) for p in found),
        ("**Total**", f"**{inventory.marked(total)}**", figures(total)[1]),
    ]
    tensors = [
        ("Part", "Tensor", "Shape", "Count", counts, "Share"),
        *(
            (p.label, _name(t.name), _shape(t), exact(t.count), *figures(t.total))
            for p in found
            for t in p.tensors
        ),
    ]
    said = one_line(" ".join([*model.blueprint.warnings, caveat(model)]).strip())
    # Warnings quote names from the files.
    said = re.sub(r'".*"', lambda quoted: quoted[0].translate(_ENTITIES), said)
    blocks = [_table(summary, 1), said and f"{said}\n", _table(tensors, 2)]
    return Export("\n".join(filter(None, blocks)), "tensors.md")


def _table(rows: Sequence[Sequence[str]], words: int) -> str:
    """Lined up, so that it reads as plain text too. Figures follow the first `words` columns."""
    widths = [min(max(map(len, column)), WIDEST_PADDING) for column in zip(*rows, strict=True)]
    rule = ["-" * (width - 1) + ("-" if n < words else ":") for n, width in enumerate(widths)]
    pads = [str.ljust if n < words else str.rjust for n in range(len(widths))]
    return "".join(
        f"| {' | '.join(pad(c, w) for pad, c, w in zip(pads, row, widths, strict=True))} |\n"
        for row in (rows[0], rule, *rows[1:])
    )


def _cell(value: object) -> str:
    text = _STARTS_A_FORMULA.sub(r"\1'", one_line(str(value)))
    return '"' + text.replace('"', '""') + '"' if re.search('[",;]', text) else text


def _shape(tensor: Tensor) -> str:
    return " × ".join(map(exact, tensor.shape))


def _name(name: str) -> str:
    if re.fullmatch(r"[\w.*/-]+", name):
        return f"`{name}`"
    return one_line(name).translate(_ENTITIES)
