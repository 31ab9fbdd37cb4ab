"""What `count` adds for a checkpoint: the bridge from stored values, and bytes by part."""

import textwrap

from ...model.inventory import Inventory
from ...numerals import exact, signed
from ...render.text import Screen, columns
from ...sources.checkpoints.bridge import Step
from ...sources.checkpoints.checkpoint import Checkpoint, Storage
from ...sources.checkpoints.wording import in_bits, in_bytes, in_files, some_of
from .storage import by_part, of_cited

MAX_TENSORS_SHOWN = 4


def checkpoint_lines(
    checkpoint: Checkpoint, inventory: Inventory, screen: Screen, tensors: bool
) -> list[str]:
    steps = checkpoint.bridge
    first, *middle, last = columns(
        [
            ["  Stored values", exact(checkpoint.stored)],
            *([f"  {step.label}", signed(step.change)] for step in steps),
            [screen.bold("  Parameters"), inventory.marked(inventory.total)],
        ],
        "<>",
    )
    lines = ["", screen.bold(in_files(checkpoint.contents)), first]
    for line, step in zip(middle, steps, strict=True):
        lines += [
            line,
            *map(screen.dim, _cited(step, screen, None if tensors else MAX_TENSORS_SHOWN)),
        ]
    return [*lines, last, "", *_bytes(checkpoint, inventory, screen)]


def _cited(step: Step, screen: Screen, most: int | None) -> list[str]:
    texts = [f"{tensor.name}: {of_cited(tensor)}" for tensor in step.tensors[:most]]
    if more := len(step.tensors) - len(texts):
        texts.append(f"and {more} more, which --tensors lists")
    return [
        line
        for text in texts
        for line in textwrap.wrap(
            text, screen.width, initial_indent=" " * 6, subsequent_indent=" " * 8
        )
    ]


def _bytes(checkpoint: Checkpoint, inventory: Inventory, screen: Screen) -> list[str]:
    def row(label: str, storage: Storage) -> list[str]:
        sizes = exact(storage.weights), in_bytes(storage.size), in_bits(storage.bits)
        return [label, *sizes, some_of(storage.dtypes)]

    rows = [
        [*map(screen.dim, ("  Part", "Weights stored", "On disk", "Bits per weight", "Stored as"))]
    ]
    rows += [row(f"{screen.fill(key)} {label}", held) for key, label, held in by_part(checkpoint)]
    rows.append(row(screen.bold(inventory.heading("  All weights")), checkpoint.storage()))
    if checkpoint.buffer_bytes != 0:
        rows.append(["  Buffers", "", in_bytes(checkpoint.buffer_bytes), "", ""])
    return columns(rows, "<>>><")
