"""What a checkpoint's files hold: the bridge from stored values to parameters, and the bytes."""

from ...model.inventory import Inventory
from ...model.model import Model
from ...numerals import exact, in_words, signed
from ...render.markup import (
    Child,
    Markup,
    breakable,
    el,
    hundredths,
    join,
    table_head,
)
from ...render.options import Options
from ...render.words import Finding
from ...sources.checkpoints.bridge import DISAGREEMENTS, Step
from ...sources.checkpoints.checkpoint import Checkpoint, Storage
from ...sources.checkpoints.wording import in_bits, in_bytes, in_files, listed, some_of
from .questions import questions
from .storage import by_part, of_cited

MAX_TENSORS_SHOWN = 3
"""A longer list starts collapsed."""
MAX_TENSORS_LISTED = 60


def controls(model: Model, options: Options) -> str:
    return ""


def body(model: Model, options: Options) -> Markup:
    checkpoint = model.checkpoint
    if checkpoint is None:
        return Markup()
    return el(
        "div.checkpoint",
        el("p.takeaway", _finding(checkpoint, model.inventory).html()),
        _bridge(checkpoint, model.inventory),
        None if checkpoint.has_config else questions(model, checkpoint),
        el("h3", "Bytes in memory" if checkpoint.is_live else "Bytes on disk"),
        _bytes(checkpoint),
        el(
            "p.note",
            "Sizes include any copies and unused tensors above, and the scales that quantised "
            "weights need. Only the headers were read. A megabyte is a million bytes.",
        ),
    )


def _finding(checkpoint: Checkpoint, inventory: Inventory) -> Finding:
    if checkpoint.partial:
        return Finding(f"This is partial: we could not read {listed(checkpoint.missing)}.")
    if checkpoint.still_packed:
        return Finding("Some weights are packed in a way that these files do not explain.")
    if checkpoint.disagreements:
        return Finding("The config and the files disagree.", "The total is the config’s.")
    if not checkpoint.bridge:
        return Finding("Every stored value is a parameter.")
    form = exact if in_words(checkpoint.stored) == in_words(inventory.total) else in_words
    stored, counted = form(checkpoint.stored), inventory.marked(inventory.total, form, "parameters")
    return Finding(f"The checkpoint stores {stored} values, but the model has {counted}.")


def _bridge(checkpoint: Checkpoint, inventory: Inventory) -> Markup:
    """A waterfall: each step's mark starts where the one before it ended."""
    levels = [checkpoint.stored]
    for step in checkpoint.bridge:
        levels.append(levels[-1] + step.change)
    scale = max(levels)

    def line(key: str, label: str, figure: str, ends: tuple[int, int], about: Child) -> Markup:
        low, high = sorted(ends)
        place = f"--from:{hundredths(low / scale)}%;--size:{hundredths((high - low) / scale)}%"
        kind = "end" if key in ("stored", "total") else "step"
        kind += " disputed" * (key in DISAGREEMENTS)
        track = el("span.track", el("i", style=place), aria_hidden=True)
        name, count = el("b", label), el("strong", figure)
        return el("li", name, count, track, about, class_=kind, data_key=key)

    files = el("p", f"{in_files(checkpoint.contents)}.")
    lines = [line("stored", "Stored values", exact(levels[0]), (0, levels[0]), files)]
    for step, before in zip(checkpoint.bridge, levels, strict=False):
        ends = (before, before + step.change)
        lines.append(line(step.key, step.label, signed(step.change), ends, _about(step)))
    label, total = inventory.heading("Parameters"), inventory.total
    lines.append(line("total", label, exact(total), (0, total), ""))
    return el("ol.bridge", lines)


def _about(step: Step) -> Markup:
    items = [
        el("li", el("code", breakable(tensor.name, ".")), " ", el("span", of_cited(tensor)))
        for tensor in step.tensors[:MAX_TENSORS_LISTED]
    ]
    if more := len(step.tensors) - len(items):
        items.append(el("li", f"and {exact(more)} smaller kinds"))
    cited = el("ul", items)
    if len(items) > MAX_TENSORS_SHOWN:
        cited = el("details", el("summary", f"{exact(len(step.tensors))} kinds of tensor"), cited)
    return join(el("p", step.reason), cited)


def _bytes(checkpoint: Checkpoint) -> Markup:
    parts = by_part(checkpoint)
    largest = max(checkpoint.buffer_bytes or 1, *(held.size or 1 for _, _, held in parts), 1)

    def cells(label: str, held: Storage, with_bar: bool = True) -> Markup:
        bar = el("i", style=f"--size:{hundredths((held.size or 0) / largest)}%")
        dtypes = el("small", some_of(held.dtypes))
        return join(
            el("th", label, " ", dtypes, bar if with_bar and held.size else None, scope="row"),
            el("td", in_bytes(held.size)),
            el("td", in_bits(held.bits) if held.weights else None),
        )

    rows = [el("tr", cells(label, held), data_part=key) for key, label, held in parts]
    weights = checkpoint.storage()._replace(dtypes=[])
    rows.append(el("tr.sum", cells("All weights", weights, with_bar=False)))
    if checkpoint.buffer_bytes != 0:
        rows.append(el("tr.buffers", cells("Buffers", Storage(0, checkpoint.buffer_bytes, []))))
    return el("table.bytes", table_head("Part", "Size", "Bits per weight"), el("tbody", rows))
