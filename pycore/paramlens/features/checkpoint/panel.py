"""What a checkpoint's files hold: the bridge from stored values to parameters, and the bytes."""

from ...model.inventory import Inventory
from ...model.model import Model
from ...numerals import exact, in_words, signed
from ...render.citations import of_cited
from ...render.markup import escape, hundredths
from ...render.options import Options
from ...sources.checkpoints.bridge import DISAGREEMENTS, Step
from ...sources.checkpoints.checkpoint import Checkpoint, Storage
from ...sources.checkpoints.wording import in_bits, in_bytes, in_files, listed, some_of
from .storage import by_part

MOST_CITED = 3
"""Any more are behind a disclosure."""
MOST_LISTED = 60


def controls(model: Model, options: Options) -> str:
    return ""


def body(model: Model, options: Options) -> str:
    checkpoint = model.checkpoint
    if checkpoint is None:
        return ""
    inventory = model.inventory
    return (
        f'<div class="checkpoint">'
        f'<p class="takeaway">{escape(_finding(checkpoint, inventory))}</p>'
        f"{_bridge(checkpoint, inventory)}<h3>Bytes on disk</h3>{_bytes(checkpoint)}"
        '<p class="note">Sizes include any copies and unused tensors above, and the scales that '
        "quantised weights need. "
        "Only the headers were read. A megabyte is a million bytes.</p></div>"
    )


def _finding(checkpoint: Checkpoint, inventory: Inventory) -> str:
    if checkpoint.partial:
        return f"This is partial: we could not read {listed(checkpoint.missing)}."
    if checkpoint.still_packed:
        return "Some weights are packed in a way that these files do not explain."
    if checkpoint.disagreements:
        return "The config and the files disagree. The total is the config’s."
    if not checkpoint.bridge:
        return "Every stored value is a parameter."
    form = exact if in_words(checkpoint.stored) == in_words(inventory.total) else in_words
    stored, counted = form(checkpoint.stored), inventory.marked(inventory.total, form, "parameters")
    return f"The checkpoint stores {stored} values, but the model has {counted}."


def _bridge(checkpoint: Checkpoint, inventory: Inventory) -> str:
    """A waterfall: each step's mark starts where the one before it ended."""
    levels = [checkpoint.stored]
    for step in checkpoint.bridge:
        levels.append(levels[-1] + step.change)
    scale = max(levels)

    def line(key: str, label: str, figure: str, ends: tuple[int, int], about: str) -> str:
        low, high = sorted(ends)
        place = f"--from:{hundredths(low / scale)}%;--size:{hundredths((high - low) / scale)}%"
        kind = "end" if key in ("stored", "total") else "step"
        kind += " disputed" * (key in DISAGREEMENTS)
        return (
            f'<li class="{kind}" data-key="{key}"><b>{label}</b><strong>{figure}</strong>'
            f'<span class="track" aria-hidden="true"><i style="{place}"></i></span>{about}</li>'
        )

    files = f"<p>{escape(in_files(checkpoint.contents))}.</p>"
    lines = [line("stored", "Stored values", exact(levels[0]), (0, levels[0]), files)]
    for step, before in zip(checkpoint.bridge, levels, strict=False):
        ends = (before, before + step.change)
        lines.append(line(step.key, step.label, signed(step.change), ends, _about(step)))
    label, total = inventory.heading("Parameters"), inventory.total
    lines.append(line("total", label, exact(total), (0, total), ""))
    return f'<ol class="bridge">{"".join(lines)}</ol>'


def _about(step: Step) -> str:
    items = [
        f"<li><code>{escape(tensor.name).replace('.', '.<wbr>')}</code> "
        f"<span>{escape(of_cited(tensor))}</span></li>"
        for tensor in step.tensors[:MOST_LISTED]
    ]
    if more := len(step.tensors) - len(items):
        items.append(f"<li>and {exact(more)} smaller kinds</li>")
    cited = f"<ul>{''.join(items)}</ul>"
    if len(items) > MOST_CITED:
        summary = f"<summary>{exact(len(step.tensors))} kinds of tensor</summary>"
        cited = f"<details>{summary}{cited}</details>"
    return f"<p>{step.reason}</p>{cited}"


def _bytes(checkpoint: Checkpoint) -> str:
    parts = by_part(checkpoint)
    largest = max(checkpoint.buffer_bytes or 1, *(held.size or 1 for _, _, held in parts), 1)

    def row(attribute: str, label: str, held: Storage, drawn: bool = True) -> str:
        mark = f'<i style="--size:{hundredths((held.size or 0) / largest)}%"></i>'
        return (
            f'<tr {attribute}><th scope="row">{label} <small>{escape(some_of(held.dtypes))}</small>'
            f"{mark if drawn and held.size else ''}</th><td>{in_bytes(held.size)}</td>"
            f"<td>{in_bits(held.bits) if held.weights else ''}</td></tr>"
        )

    rows = "".join(row(f'data-part="{key}"', label, held) for key, label, held in parts)
    ends = row('class="sum"', "All weights", checkpoint.storage()._replace(dtypes=[]), drawn=False)
    if checkpoint.buffer_bytes != 0:
        ends += row('class="buffers"', "Buffers", Storage(0, checkpoint.buffer_bytes, []))
    return (
        '<table class="bytes"><thead><tr><th scope="col">Part</th><th scope="col">Size</th>'
        f'<th scope="col">Bits per weight</th></tr></thead><tbody>{rows}{ends}</tbody></table>'
    )
