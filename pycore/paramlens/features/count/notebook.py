"""A figure that needs no style sheet, for notebooks."""

from ...model.model import Model
from ...numerals import exact
from ...render import words
from ...render.markup import escape, hundredths
from ...render.notes import notes_html
from ...render.palette import PALETTE
from .bar import segments


def notebook_html(model: Model) -> str:
    marks, rows = [], []
    for part, _, size, share in segments(model.inventory):
        colour = PALETTE[part.key].light
        if part.total:
            marks.append(f'<div style="width:{hundredths(size, 3)}%;background:{colour}"></div>')
        rows.append(
            f'<tr><th style="text-align:left"><span style="color:{colour}">■</span> {part.label}'
            f"</th><td>{exact(part.total)}</td>"
            f"<td>{escape(share) if part.total else 'shared'}</td></tr>"
        )
    inventory = model.inventory
    active = (
        f"<p>{inventory.marked(inventory.active)} {escape(words.routing(inventory))}</p>"
        if inventory.routing
        else ""
    )
    headline, _ = words.finding(model)
    return (
        f'<div style="max-width:40em"><p><b>{escape(words.as_text(headline))}</b></p>'
        f'<div style="display:flex;height:2em">{"".join(marks)}</div>'
        f'<table cellpadding="4" style="text-align:right">{"".join(rows)}'
        '<tr><th style="text-align:left">Total</th>'
        f"<td>{inventory.marked(inventory.total)}</td><td>100%</td></tr></table>"
        f"{active}<ul>{notes_html(model, everything=True)}</ul></div>"
    )
