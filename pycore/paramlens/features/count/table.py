"""The table of parts, each opening down to its tensors, and the table of other counts."""

from ...model.inventory import Inventory, Tensor
from ...model.model import Model
from ...model.parts import Part, parts
from ...numerals import exact, percent
from ...render import arithmetic
from ...render.markup import escape
from .conventions import conventions

TOO_LONG_FOR_A_PHONE = 10**15


def table_html(inventory: Inventory, *, tensors: bool = True) -> str:
    """Without `tensors`, a comment that names each part stands where its `tensor_rows` go."""
    total, found = inventory.total, parts(inventory)
    rows = tensor_rows(inventory) if tensors else {p.key: f"<!--{p.key}-->" for p in found}
    counts = inventory.heading("Parameters").replace("at least", "at&nbsp;least")
    return (
        '<table class="parts"><thead><tr><th scope="col">Part</th>'
        f'<th scope="col">{counts}</th>'
        '<th scope="col">Share</th></tr></thead>'
        f"{''.join(_part(part, total, rows[part.key]) for part in found)}"
        f'<tfoot><tr><th scope="row">{inventory.heading("Total")}</th>'
        f"{_figures(total, total)}</tr></tfoot></table>"
    )


def tensor_rows(inventory: Inventory) -> dict[str, str]:
    total, rows = inventory.total, {}
    for part in parts(inventory):
        own = [_tensor(t, _figures(t.total, total), arithmetic.of_tensor(t)) for t in part.tensors]
        if part.reuses:
            own.append(_tensor(part.reuses, _figures(0, total), "counted once, under Embeddings"))
        rows[part.key] = "".join(own)
    return rows


def conventions_html(model: Model) -> str:
    rows = "".join(
        f'<tr><th scope="row">{c.term} <span>({c.used_by})</span><small>{c.rule}</small></th>'
        f"<td>{model.inventory.marked(c.value, _digits)}</td></tr>"
        for c in conventions(model)
    )
    return f'<table class="conventions">{rows}</table>'


def _part(part: Part, total: int, rows: str) -> str:
    figures = _figures(part.total, total) if part.total else "<td>0</td><td>shared</td>"
    return (
        f'<tbody data-part="{part.key}"><tr class="part"><th scope="row">'
        f'<button type="button" aria-expanded="false">{part.label}</button></th>{figures}</tr>'
        f'<tr class="part working"><td colspan="3">{_unbroken(arithmetic.of_part(part))}</td></tr>'
        f"{rows}</tbody>"
    )


def _tensor(tensor: Tensor, figures: str, working: str) -> str:
    return (
        f'<tr class="tensor"><th scope="row">{escape(tensor.label)}</th>{figures}</tr>'
        f'<tr class="tensor working"><td colspan="3"><span>{working}</span> '
        f"<code>{escape(tensor.name)}</code></td></tr>"
    )


def _unbroken(working: str) -> str:
    """Lines may break after a plus, but not inside a product."""
    return f"<span>{working.replace(' + ', ' +</span> <span>')}</span>"


def _figures(count: int, total: int) -> str:
    return f"<td>{_digits(count)}</td><td>{escape(percent(count, total, 1))}</td>"


def _digits(count: int) -> str:
    return exact(count).replace(",", ",<wbr>") if count >= TOO_LONG_FOR_A_PHONE else exact(count)
