"""A checkpoint in words: lists, sizes, and the notes on its total."""

from collections.abc import Sequence

from ...errors import with_and
from ...model.inventory import Inventory
from ...numerals import exact, percent, times
from .bridge import Step
from .checkpoint import PRINTED, Checkpoint, Contents, stores_both
from .protocol import Need, shown
from .roles import unclassified_modules
from .rows import doubtful_buffers, doubtful_heads
from .selection import base

UNITS = ("bytes", "kB", "MB", "GB", "TB", "PB")


def listed(names: Sequence[str], most: int = 4) -> str:
    """ "a", "b" and 3 more"""
    named = [shown(name) for name in names[:most]]
    return with_and([*named, f"{len(names) - most:,} more"] if len(names) > most else named)


def in_bytes(size: int | None) -> str:
    """497.8 MB, in powers of ten."""
    if size is None:
        return "unknown"
    if size < 1000:
        return f"{size} bytes"
    for power in range(1, len(UNITS)):
        tenths = (20 * size + 1000**power) // (2 * 1000**power)
        if tenths < 10_000:
            break
    return f"{tenths // 10:,}.{tenths % 10} {UNITS[power]}"


def in_bits(bits: float | None) -> str:
    return "unknown" if bits is None else f"{bits:.2f}".removesuffix(".00")


def some_of(dtypes: Sequence[str], most: int = 3) -> str:
    return ", ".join(dtypes[:most]) + (", …" if len(dtypes) > most else "")


def in_files(contents: Contents) -> str:
    """160 tensors in one safetensors file, 548.1 MB"""
    tensors = f"{contents.tensors:,} tensor{'s' * (contents.tensors != 1)}"
    if contents.format == PRINTED:
        return f"{tensors} in the text of {PRINTED}, taken as 32-bit"
    if not contents.files:
        return f"{tensors} in a live {contents.format} model"
    files = f"{contents.files:,} {contents.format} files"
    if contents.missing:
        files = f"{contents.files:,} of {contents.files + len(contents.missing):,} files"
    elif contents.files == 1:
        files = f"one {contents.format} file"
    return f"{tensors} in {files}, {in_bytes(contents.size)}"


def in_progress(needs: Sequence[Need], reached: int) -> str:
    if len(needs) > 2:
        return f"Reading headers, file {reached:,} of {len(needs):,}"
    return f"Reading {base(needs[-1].name)}"


def warnings_on(checkpoint: Checkpoint, inventory: Inventory) -> list[str]:
    """Why the total may not be that of the user's model, where no mark says it all."""
    found = []
    if checkpoint.has_config and checkpoint.partial:
        found.append(
            f"This is partial: we could not read {listed(checkpoint.missing, 8)}. The total is "
            "the config's; the stored values and bytes are not the whole model's. The files that "
            f"we read have {exact(checkpoint.in_files)} parameters."
        )
    if checkpoint.disagreements:
        found.append(
            "The config and the files disagree, and the total is the config's. "
            f"The files have {exact(checkpoint.in_files)} parameters. "
            + " ".join(map(_disagreement, checkpoint.disagreements))
        )
    if not (checkpoint.has_config or checkpoint.contents.only_parameters):
        doubtful = doubtful_buffers(checkpoint.rows)
        for sign, taken, other in (
            (1, "a fixed buffer, and left it out", "learned"),
            (-1, "a parameter, and counted it", "a fixed buffer"),
        ):
            if rows := [row for row in doubtful if row.is_learned == (sign < 0)]:
                total = inventory.total + sign * sum(row.total for row in rows)
                found.append(
                    f"By its name alone, we took {listed([row.name for row in rows], 3)} for "
                    f"{taken}. If it is {other}, the total is {exact(total)}: "
                    "paramlens.count(model) would tell."
                )
    return [*found, *checkpoint.contents.warnings]


def notes_on(checkpoint: Checkpoint, inventory: Inventory) -> list[str]:
    """The most serious first."""
    if not checkpoint.rows:
        return list(checkpoint.contents.notes)
    notes, asks = [], not (checkpoint.has_config or checkpoint.config_unused)
    if checkpoint.partial and not checkpoint.has_config:
        notes.append(
            f"This is partial: we could not read {listed(checkpoint.missing, 8)}. "
            "The whole model has more parameters than this."
        )
    notes += warnings_on(checkpoint, inventory)
    if packed := [row.name for row in checkpoint.still_packed if row.is_learned]:
        notes.append(
            f"We cannot tell how many weights are packed into each value of {listed(packed, 2)}, "
            f"so each counts as one, which is too few.{' The config.json may say.' * asks}"
        )
    elif unexplained := [row.name for row in checkpoint.still_packed]:
        notes.append(
            f"We cannot tell whether there are weights in {listed(unexplained, 2)}, "
            "so we count none there."
        )
    table = inventory.head_reuses
    if table and stores_both(checkpoint.rows, table.shape):
        biases = (r.total for r in checkpoint.rows if r.name.endswith("decoder.bias"))
        notes.append(
            "The head is tied by the config, but the files store both tables. If the two differ, "
            f"which a header cannot show, the model has "
            f"{exact(inventory.total + table.total + sum(biases))} parameters."
        )
    notes += checkpoint.contents.notes
    if frozen := checkpoint.contents.frozen:
        notes.append(
            f"{exact(inventory.trainable)} parameters are trainable, and {exact(frozen)} frozen."
        )
    if unknown := sorted({row.dtype for row in checkpoint.rows if row.size is None}):
        notes.append(f"We do not know the size of {listed(unknown)}, so some bytes are unknown.")
    return notes if checkpoint.has_config else notes + _without_config(checkpoint, inventory)


def _disagreement(step: Step) -> str:
    holder = "the files have" if step.change < 0 else "the config has"
    names = listed(list(dict.fromkeys(tensor.name for tensor in step.tensors)))
    return f"Only {holder} {exact(abs(step.change))} parameters in {names}."


def _without_config(checkpoint: Checkpoint, inventory: Inventory) -> list[str]:
    notes, rows = ["Roles are inferred from the tensors' names."], checkpoint.rows
    if any(row.doubt == "role" for row in rows):
        notes[0] += " Those marked as inferred are from their modules and shapes."
    if own := checkpoint.contents.roles:
        notes[0] += f" The roles of {listed([pattern for pattern, _ in own], 3)} are your own."
    if inventory.unclassified:
        share = percent(inventory.unclassified, inventory.total)
        notes[0] += f" Names that say nothing leave {share} of the parameters unclassified."
        modules = list(unclassified_modules(rows))
        notes.append(
            f"The unclassified parameters are in {listed(modules, 3)}. To give them a role, use "
            "--role PATTERN=ROLE, roles= in Python, or the menus in the page."
        )
    if any(row.doubt == "bits" for row in rows):
        notes.append("The bit width of the packed weights is inferred from the tensors' shapes.")
    tables = [t for t in inventory.tensors if t.role in ("token_embedding", "head")]
    tokens = max((t for t in tables if t.role != "head"), key=lambda t: t.total, default=None)
    is_known = checkpoint.is_adapter or checkpoint.is_printed or checkpoint.contents.only_parameters
    copies = sum(t.shape == tokens.shape for t in tables) - 1 if tokens else 0
    if tokens and copies and not is_known:
        is_own = checkpoint.is_live or checkpoint.contents.format == "PyTorch"
        teller = "paramlens.count(model)" if is_own else "its config.json"
        tied = inventory.marked(inventory.total - copies * tokens.total, noun="parameters")
        notes.append(
            f"More than one table is {times(*tokens.shape)}, and each is counted. "
            f"If the model ties them, it has only one, and {tied}"
            + ("." if checkpoint.config_unused else f": {teller} would tell.")
        )
    if doubtful_heads(rows):
        notes.append("The stored head is left out, since it may be a copy of a tied table.")
    if inventory.head_reuses and not any("one tensor" in n for n in checkpoint.contents.notes):
        notes.append("No output table is stored, so we infer that the head is tied.")
    if predicting := sum(row.total for row in rows if row.use == "prediction"):
        notes.append(
            f"The total includes {exact(predicting)} parameters in multi-token-prediction layers, "
            "which the model runs without."
        )
    if inventory.roles["experts"] and not inventory.active_is_known:
        notes.append("These tensors alone do not tell how many parameters each token uses.")
    return notes
