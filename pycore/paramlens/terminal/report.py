"""What the commands print for people."""

import textwrap

from ..analyses.conventions import conventions
from ..analyses.parts import parts, total_of
from ..analyses.sweep import Point
from ..architecture.model import Model
from ..architecture.settings import SETTINGS, show
from ..numerals import exact, percent
from ..views import arithmetic, words
from ..views.notes import notes
from .drawing import Screen, columns, visible_length

SMALL_BAR = 24
NARROWEST_ARITHMETIC = 30
GLUE = "\xa0"
"""A space that a line does not break at."""


def breakdown(model: Model, screen: Screen, *, tensors: bool) -> str:
    inventory = model.inventory

    def row(label: str, count: int, working: str) -> list[str]:
        share = percent(count, inventory.total, 1) if count else "shared"
        return [label, exact(count), share, working]

    rows = [[*map(screen.dim, ("  Part", "Parameters", "Share")), "Arithmetic"]]
    for part in parts(inventory):
        rows.append(
            row(f"{screen.fill(part.key)} {part.label}", part.total, arithmetic.of_part(part))
        )
        if tensors:
            rows += [
                row(f"    {t.name}{' (inferred)' * t.inferred}", t.total, arithmetic.of_tensor(t))
                for t in part.tensors
            ]
    rows.append(row(screen.bold("  Total"), inventory.total, ""))

    headline = textwrap.fill(words.as_text(words.finding(model)[0]), screen.width)
    return "\n".join(
        [
            screen.bold(headline),
            f"{exact(inventory.total)} parameters in {_named(model)}",
            *(
                [f"{exact(inventory.active)} {words.routing(inventory)}"]
                if inventory.routing
                else []
            ),
            "",
            screen.bar(inventory, min(screen.width, 80)),
            "",
            *_fitted(rows, screen),
            *_on_files(model, screen, tensors),
            "",
            *columns(
                [[f"  {c.term} ({c.used_by})", exact(c.value)] for c in conventions(model)],
                "<>",
            ),
            *(f"\n{textwrap.fill(f'Note: {note}', screen.width)}" for note in notes(model)),
        ]
    )


def _on_files(model: Model, screen: Screen, tensors: bool) -> list[str]:
    if model.checkpoint is None:
        return []
    from .checkpoint_report import checkpoint_lines

    return checkpoint_lines(model.checkpoint, model.inventory.total, screen, tensors)


def _fitted(rows: list[list[str]], screen: Screen) -> list[str]:
    """The table, with arithmetic that is too long for the screen carried over to further lines."""
    figures = columns([row[:-1] for row in rows], "<>>")
    indent = max(map(visible_length, figures)) + 2
    room = max(screen.width - indent, NARROWEST_ARITHMETIC)
    lines = []
    for start, row in zip(figures, rows, strict=True):
        first, *rest = textwrap.wrap(row[-1].replace(" × ", f"{GLUE}×{GLUE}"), room) or [""]
        lines += [
            f"{start}  {screen.dim(first)}".rstrip(),
            *(" " * indent + screen.dim(t) for t in rest),
        ]
    return [line.replace(GLUE, " ") for line in lines]


def listing(models: list[Model], screen: Screen) -> str:
    rows = [
        [
            screen.bold(str(m.name)),
            m.title,
            exact(m.inventory.total),
            screen.bar(m.inventory, SMALL_BAR),
        ]
        for m in models
    ]
    shown = {p.key: p.label for m in models for p in parts(m.inventory) if p.total}
    legend = "  ".join(f"{screen.fill(key)} {label}" for key, label in shown.items())
    return "\n".join([*columns(rows, "<<><"), "", legend])


def sweep(model: Model, key: str, points: list[Point], half: int | None, screen: Screen) -> str:
    shown = {p.key: p.label for _, at in reversed(points) for p in parts(at) if p.total}
    titles = [f"{screen.fill(part)} {label}" for part, label in shown.items()]
    rows = [[SETTINGS[key].label, "Total", *titles]]
    for value, at in points:
        marker = "> " if value == model.values[key] else ""
        shares = [percent(total_of(at, part), at.total, 1) for part in shown]
        rows.append([marker + show(value), exact(at.total), *shares])
    lines = columns(rows, ">" * len(rows[0]))
    room = min(screen.width - max(map(visible_length, lines)) - 2, SMALL_BAR)
    if room >= SMALL_BAR // 2:
        for index, (_, at) in enumerate(points, start=1):
            lines[index] += "  " + screen.bar(at, room)
    if half is not None:
        lines += ["", f"Embeddings and head pass half at a vocabulary of {exact(half)}."]
    return "\n".join([screen.bold(f"Varying {key} in {_named(model)}"), "", *lines])


def _named(model: Model) -> str:
    if not words.is_custom(model):
        return words.describe(model)
    return f"{model.title} with {' '.join(f'{k}={v}' for k, v in model.changes.items())}"
