"""What the commands print for people."""

import textwrap

from ...model.model import Model
from ...model.parts import parts
from ...numerals import exact, percent
from ...render import arithmetic, words
from ...render.notes import notes, warnings
from ...render.text import Screen, columns, visible_length
from .conventions import worth_showing

SMALL_BAR = 24
MIN_ARITHMETIC_WIDTH = 30
NBSP = "\xa0"


def breakdown(model: Model, screen: Screen, *, tensors: bool) -> str:
    inventory = model.inventory
    warned = warnings(model)
    rest = [note for note in notes(model) if note not in warned]

    def row(label: str, count: int, working: str) -> list[str]:
        share = percent(count, inventory.total, 1) if count else "shared"
        return [label, exact(count), share, working]

    counts = inventory.heading("Parameters")
    rows = [[*map(screen.dim, ("  Part", counts, "Share")), "Arithmetic"]]
    for part in parts(inventory):
        rows.append(
            row(f"{screen.fill(part.key)} {part.label}", part.total, arithmetic.of_part(part))
        )
        if tensors:
            rows += [
                row(f"    {t.name}{' (inferred)' * t.inferred}", t.total, arithmetic.of_tensor(t))
                for t in part.tensors
            ]
    rows.append(row(screen.bold(inventory.heading("  Total")), inventory.total, ""))

    others = [
        [f"  {c.term} ({c.used_by})", inventory.marked(c.value)] for c in worth_showing(model)
    ]
    total = words.total_in(inventory, words.describe_changes(model))
    headline = textwrap.fill(words.as_text(words.finding(model).headline), screen.width)
    return "\n".join(
        [
            screen.bold(headline),
            total[0].upper() + total[1:],
            *([words.peft_line(inventory)] if model.lora else []),
            *([words.active_caption(inventory)] if inventory.routing else []),
            *(textwrap.fill(f"Warning: {text}", screen.width) for text in warned),
            "",
            screen.bar(inventory, min(screen.width, 80)),
            "",
            *_fitted(rows, screen),
            *_checkpoint_lines(model, screen, tensors),
            *(["", *columns(others, "<>")] if others else []),
            *(f"\n{textwrap.fill(f'Note: {note}', screen.width)}" for note in rest),
        ]
    )


def _checkpoint_lines(model: Model, screen: Screen, tensors: bool) -> list[str]:
    if model.checkpoint is None or model.checkpoint.is_printed:
        return []
    from ..checkpoint.report import checkpoint_lines

    return checkpoint_lines(model.checkpoint, model.inventory, screen, tensors)


def _fitted(rows: list[list[str]], screen: Screen) -> list[str]:
    """The table, with arithmetic that is too long for the screen carried over to further lines."""
    figures = columns([row[:-1] for row in rows], "<>>")
    indent = max(map(visible_length, figures)) + 2
    room = max(screen.width - indent, MIN_ARITHMETIC_WIDTH)
    lines = []
    for start, row in zip(figures, rows, strict=True):
        first, *rest = textwrap.wrap(row[-1].replace(" × ", f"{NBSP}×{NBSP}"), room) or [""]
        lines += [
            f"{start}  {screen.dim(first)}".rstrip(),
            *(" " * indent + screen.dim(t) for t in rest),
        ]
    return [line.replace(NBSP, " ") for line in lines]


def listing(models: list[Model], screen: Screen) -> str:
    rows = [
        [
            screen.bold(str(m.name)),
            m.title,
            m.inventory.marked(m.inventory.total),
            screen.bar(m.inventory, SMALL_BAR),
        ]
        for m in models
    ]
    shown = {p.key: p.label for m in models for p in parts(m.inventory) if p.total}
    legend = "  ".join(f"{screen.fill(key)} {label}" for key, label in shown.items())
    return "\n".join([*columns(rows, "<<><"), "", legend])
