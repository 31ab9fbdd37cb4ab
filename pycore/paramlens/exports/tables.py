"""The table of tensors, as CSV and as Markdown. A checkpoint's names are anyone's text."""

import re
from collections.abc import Iterable

from ..analyses.parts import parts
from ..architecture.model import Model
from ..inventory import Tensor
from ..numerals import exact, percent
from .result import Export

CSV_COLUMNS = ("part", "role", "name", "description", "shape", "count", "parameters")
_STARTS_A_FORMULA = re.compile(r'(^|[;,])(?=[\s"]*[=+\-@])')
"""After a separator too, since a spreadsheet set to semicolons would start a cell there."""
_ENTITIES = str.maketrans({c: f"&#{ord(c)};" for c in "&<>|~$:@\\`*_[]"})


def csv_export(model: Model) -> Export:
    """One row for each kind of tensor, and no row of totals, so that a column sums to the total."""
    rows: list[Iterable[object]] = [CSV_COLUMNS]
    for part in parts(model.inventory):
        for t in part.tensors:
            # Plain letters, since Excel reads a file without a byte-order mark in a local encoding.
            shape, label = " x ".join(map(str, t.shape)), t.label.replace("’", "'")
            rows.append((part.label, t.role, t.name, label, shape, t.count, t.total))
    return Export("".join(",".join(map(_cell, row)) + "\n" for row in rows), "tensors.csv")


def markdown_export(model: Model) -> Export:
    total, found = model.inventory.total, parts(model.inventory)

    def figures(count: int) -> tuple[str, str]:
        return exact(count), percent(count, total, 1).replace("<", "&lt;").replace(">", "&gt;")

    summary = [
        ("Part", "Parameters", "Share"),
        ("---", "--:", "--:"),
        *((p.label, *(figures(p.total) if p.total else ("0", "shared"))) for p in found),
        ("**Total**", f"**{exact(total)}**", figures(total)[1]),
    ]
    tensors = [
        ("Part", "Tensor", "Shape", "Count", "Parameters", "Share"),
        ("---", "---", "--:", "--:", "--:", "--:"),
        *(
            (p.label, _name(t.name), _shape(t), exact(t.count), *figures(t.total))
            for p in found
            for t in p.tensors
        ),
    ]
    tables = ("".join(f"| {' | '.join(row)} |\n" for row in rows) for rows in (summary, tensors))
    return Export("\n".join(tables), "tensors.md")


def _cell(value: object) -> str:
    text = _STARTS_A_FORMULA.sub(r"\1'", _one_line(str(value)))
    return '"' + text.replace('"', '""') + '"' if re.search('[",;]', text) else text


def _shape(tensor: Tensor) -> str:
    return " × ".join(map(exact, tensor.shape))


def _name(name: str) -> str:
    if re.fullmatch(r"[\w.*/-]+", name):
        return f"`{name}`"
    return _one_line(name).translate(_ENTITIES)


def _one_line(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
