"""The labelled bar. Widths are true shares; each label sits as near its segment as it can."""

from typing import NamedTuple

from ...model.inventory import Inventory
from ...model.parts import Part, parts
from ...numerals import percent, short
from ...render.markup import escape, hundredths
from ...render.words import routing, whole

MOST_IN_A_PHONES_ROW = 4
SLIVER = 0.01
ROOMY = 0.16
"""A segment this wide holds its own share, even on a 320 px screen."""


class Segment(NamedTuple):
    part: Part
    start: float
    size: float
    share: str


def segments(inventory: Inventory) -> list[Segment]:
    found, before, total = [], 0, inventory.total
    for part in parts(inventory):
        found.append(Segment(part, before / total, part.total / total, percent(part.total, total)))
        before += part.total
    return found


def bar_html(inventory: Inventory) -> str:
    drawn = segments(inventory)
    labelled = [segment for segment in drawn if segment.part.total and segment.part.key != "rest"]
    crowded = " crowded" if len(labelled) > MOST_IN_A_PHONES_ROW else ""
    return (
        f'<div class="callouts">{"".join(map(_callout, drawn))}</div>'
        f"{strip_html(inventory, with_shares=True)}"
        f'<div class="labels{crowded}">{"".join(map(_label, labelled))}</div>'
        f"{_active_html(inventory) if inventory.routing else ''}"
    )


def _active_html(inventory: Inventory) -> str:
    """The part of a mixture of experts that one token uses, on the scale of the bar above it."""
    marks, start = [], 0.0
    for part, _, size, _ in segments(inventory):
        used = size - (inventory.idle / inventory.total if part.key == "ffn" else 0)
        marks.append(_mark(part.key, start, used) if part.total else "")
        start += used
    return (
        f'<div class="active"><span class="strip" aria-hidden="true">{"".join(marks)}</span>'
        f'<p><strong data-active="{inventory.active}">'
        f"{inventory.marked(inventory.active)}</strong> {escape(routing(inventory))}</p></div>"
    )


def _mark(key: str, start: float, size: float, text: str = "") -> str:
    place = f"left:{hundredths(start, 3)}%;width:{hundredths(size, 3)}%"
    kind = ' class="sliver"' if size < SLIVER else ""
    return f'<i data-part="{key}" style="{place}"{kind}>{escape(text)}</i>'


def strip_html(inventory: Inventory, with_shares: bool = False) -> str:
    """The bar alone. A tied head is an outline on the table that it shares."""
    drawn = segments(inventory)
    marks = [
        _mark(part.key, start, size, share if with_shares and size >= ROOMY else "")
        for part, start, size, share in drawn
        if part.total
    ]
    if inventory.head_reuses:
        width = hundredths(inventory.head_reuses.total / inventory.total, 3)
        marks.append(f'<u class="shared" data-part="head" style="width:{width}%"></u>')
    summary = ", ".join(
        f"{s.part.label} {s.share if s.part.total else 'shared with the embeddings'}" for s in drawn
    )
    if inventory.certainty != "exact":
        summary = f"{inventory.heading(f'Shares of {whole(inventory)}')}: {summary}"
    return f'<span class="strip" role="img" aria-label="{escape(summary)}">{"".join(marks)}</span>'


def _callout(segment: Segment) -> str:
    """A note above the bar for what has no width to speak of: a tied head, and the norms."""
    part = segment.part
    if part.reuses:
        text = f"<b>{part.label}</b> shares this table"
    elif part.key == "rest":
        text = f"{part.label} {escape(segment.share)}"
    else:
        return ""
    return f'<button type="button" data-part="{part.key}">{text}</button>'


def _label(segment: Segment) -> str:
    part, _, size, share = segment
    kind = "roomy" if size >= ROOMY else "narrow"
    return (
        f'<button type="button" class="{kind}" data-part="{part.key}" '
        f'style="--size:{hundredths(size)}%"><b>{part.label}</b> '
        f"<strong>{escape(share)}</strong> <span>{short(part.total)}</span></button>"
    )
