"""Exact differences by role, and the settings that differ, in one table so that columns align."""

from collections.abc import Sequence

from ..analyses.comparison import PART_OF, Row, differing_settings, role_rows, sum_rows
from ..architecture.model import Model
from ..architecture.settings import SETTINGS
from ..numerals import exact, signed
from .comparison_words import Name, setting_text
from .markup import escape


def name_html(name: Name) -> str:
    variant = f" <small>{escape(name.variant)}</small>" if name.variant else ""
    return f"<b>{escape(name.title)}</b>{variant}"


def table_html(models: Sequence[Model], names: Sequence[Name]) -> str:
    heads = "".join(f'<th scope="col">{name_html(name)}</th>' for name in names)
    roles, sums = (
        "".join(_row(row, models) for row in rows) for rows in (role_rows(models), sum_rows(models))
    )
    label = escape(f"Differences from {names[0]}")
    return (
        f'<div class="compare-table" style="--columns:{len(models)}" role="region" '
        f'aria-label="{label}" tabindex="0"><table>'
        f'<thead><tr><th scope="col">Parameters</th>{heads}</tr></thead>'
        f'<tbody>{roles}</tbody><tbody class="sums">{sums}</tbody>{_settings(models)}</table></div>'
    )


def _row(row: Row, models: Sequence[Model]) -> str:
    cells = []
    for place, (model, count) in enumerate(zip(models, row.counts, strict=True)):
        tied = row.key == "head" and not count and model.inventory.head_reuses
        change = row.differences[place]
        kind = "change" if change else "same"
        difference = f' <span class="{kind}">{signed(change)}</span>' if place else ""
        cells.append(f"<td>{'0 (tied)' if tied else exact(count)}{difference}</td>")
    part = next((f' data-part="{part}"' for role, part in PART_OF.items() if role == row.key), "")
    return f'<tr data-key="{row.key}"{part}><th scope="row">{row.label}</th>{"".join(cells)}</tr>'


def _settings(models: Sequence[Model]) -> str:
    rows = []
    for key, values in differing_settings(models).items():
        cells = "".join(
            f'<td class="{"same" if value in (values[0], None) else "change"}">'
            f"{setting_text(key, value)}</td>"
            for value in values
        )
        rows.append(f'<tr data-key="{key}"><th scope="row">{SETTINGS[key].label}</th>{cells}</tr>')
    title = "Settings that differ" if rows else "No setting differs"
    heading = f'<tr><th scope="rowgroup" colspan="{len(models) + 1}">{title}</th></tr>'
    return f'<tbody class="settings">{heading}{"".join(rows)}</tbody>'
