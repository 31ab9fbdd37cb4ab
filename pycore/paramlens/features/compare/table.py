"""Exact differences by role, and the settings that differ."""

from collections.abc import Sequence

from ...model.model import Model
from ...model.settings import SETTINGS
from ...render.markup import escape
from .comparison import PART_OF, Row, differing_settings, role_rows, sum_rows
from .words import Name, count_text, difference_text, setting_text


def name_html(name: Name) -> str:
    variant = f" <small>{escape(name.variant)}</small>" if name.variant else ""
    return f"<b>{escape(name.title)}</b>{variant}"


def differences_html(
    models: Sequence[Model], names: Sequence[Name], opened: bool, menu: str
) -> str:
    roles, sums = (
        "".join(_row(row, models) for row in rows) for rows in (role_rows(models), sum_rows(models))
    )
    table = _table("Parameters", names, f'<tbody>{roles}</tbody><tbody class="sums">{sums}</tbody>')
    return _folded("Exact differences", menu + table, opened)


def settings_html(models: Sequence[Model], names: Sequence[Name], opened: bool) -> str:
    rows = []
    for key, values in differing_settings(models).items():
        cells = "".join(
            f'<td class="{"same" if value in (values[0], None) else "change"}">'
            f"{setting_text(model, key)}</td>"
            for model, value in zip(models, values, strict=True)
        )
        rows.append(f'<tr data-key="{key}"><th scope="row">{SETTINGS[key].label}</th>{cells}</tr>')
    if not rows:
        known = all(model.has_config for model in models)
        return '<p class="compare-more note">No setting differs.</p>' if known else ""
    table = _table("Setting", names, f"<tbody>{''.join(rows)}</tbody>")
    count = "1 setting differs" if len(rows) == 1 else f"{len(rows)} settings differ"
    return _folded(count, table, opened)


def _folded(summary: str, content: str, opened: bool) -> str:
    """The page keeps what the reader opened, unless the key changes."""
    return (
        f'<details class="compare-more" data-key="{opened}"{" open" * opened}>'
        f"<summary>{summary}</summary>{content}</details>"
    )


def _table(corner: str, names: Sequence[Name], rows: str) -> str:
    heads = "".join(f'<th scope="col">{name_html(name)}</th>' for name in names)
    label = escape(f"{corner}: differences from {names[0]}")
    return (
        f'<div class="compare-table" style="--columns:{len(names)}"><table aria-label="{label}">'
        f'<thead><tr><th scope="col">{corner}</th>{heads}</tr></thead>{rows}</table></div>'
    )


def _row(row: Row, models: Sequence[Model]) -> str:
    cells = []
    for place, (model, count) in enumerate(zip(models, row.counts, strict=True)):
        tied = row.key == "head" and not count and model.inventory.head_reuses
        change = row.differences[place]
        kind = "change" if change else "same"
        text = difference_text(change, model, models[0])
        difference = f' <span class="{kind}">{text}</span>' if place else ""
        cells.append(f"<td>{'0 (tied)' if tied else count_text(count, model)}{difference}</td>")
    part = next((f' data-part="{part}"' for role, part in PART_OF.items() if role == row.key), "")
    return f'<tr data-key="{row.key}"{part}><th scope="row">{row.label}</th>{"".join(cells)}</tr>'
