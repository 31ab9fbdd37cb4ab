"""The labelled bar. Widths are true shares; each label sits as near its segment as it can."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...model.inventory import Inventory
from ...model.parts import Part, parts
from ...numerals import percent, short
from ...render.markup import Child, Markup, el, hundredths, join
from ...render.words import routing, whole

MAX_LABELS_PER_PHONE_ROW = 4
SLIVER = 0.01
ROOMY = 0.16
"""A segment this wide has room for its percentage, even on a 320 px screen."""
_MARK = el("i", "{text}", data_part="{key}", style="{style}")
_SLIVER_MARK = el("i", "{text}", data_part="{key}", style="{style}", class_="sliver")
_LABEL = el(
    "button",
    join(el("b", "{label}"), el("strong", "{share}"), el("span", "{count}"), separator=" "),
    type="button",
    data_part="{key}",
    style="--size:{size}%",
)


class Segment(NamedTuple):
    part: Part
    start: float
    size: float
    share: str


@lru_cache(maxsize=1)  # The labels and each strip ask for them.
def segments(inventory: Inventory) -> Sequence[Segment]:
    found, before, total = [], 0, inventory.total
    for part in parts(inventory):
        found.append(Segment(part, before / total, part.total / total, percent(part.total, total)))
        before += part.total
    return found


def bar_html(inventory: Inventory) -> Markup:
    drawn = segments(inventory)
    labelled = [segment for segment in drawn if segment.part.total and segment.part.key != "rest"]
    crowded = len(labelled) > MAX_LABELS_PER_PHONE_ROW
    return join(
        el("div.callouts", _callouts(inventory, drawn)),
        strip_html(inventory, with_shares=True),
        el("div.labels.crowded" if crowded else "div.labels", map(_label, labelled)),
        _active_html(inventory) if inventory.routing else None,
    )


def _active_html(inventory: Inventory) -> Markup:
    marks = (_mark(p.key, start, size) for p, start, size in active_spans(inventory) if p.total)
    count = el("strong", inventory.marked(inventory.active), data_active=inventory.active)
    strip = el("span.strip", marks, aria_hidden=True)
    return el("div.active", strip, el("p", count, " ", routing(inventory), data_term="active"))


def _mark(key: str, start: float, size: float, text: str = "") -> Markup:
    mark = _SLIVER_MARK if size < SLIVER else _MARK
    return mark.fill(text=text, key=key, style=placement(start, size))


def strip_html(inventory: Inventory, with_shares: bool = False) -> Markup:
    """The bar without its labels."""
    drawn = segments(inventory)
    marks = [
        _mark(part.key, start, size, share if with_shares and size >= ROOMY else "")
        for part, start, size, share in drawn
        if part.total
    ]
    if inventory.head_reuses:
        marks.append(tied_head_html(inventory.head_reuses.total / inventory.total))
    if with_shares and (span := experts_span(inventory)):
        marks.append(el("u.experts", data_part="ffn", style=placement(*span)))
    summary = ", ".join(
        f"{s.part.label} {s.share if s.part.total else 'shared with the embeddings'}" for s in drawn
    )
    if inventory.certainty != "exact":
        summary = f"{inventory.heading(f'Shares of {whole(inventory)}')}: {summary}"
    return el("span.strip", marks, role="img", aria_label=summary)


def experts_span(inventory: Inventory) -> tuple[float, float] | None:
    """The start and size of the routed experts, which are drawn after the dense feed-forward."""
    if not (size := inventory.roles["experts"] / inventory.total):
        return None
    ffn = next(segment for segment in segments(inventory) if segment.part.key == "ffn")
    return ffn.start + ffn.size - size, size


def experts_caption(inventory: Inventory) -> str:
    """The routed experts, then the feed-forward that every token meets or, with none, routers."""
    roles, total = inventory.roles, inventory.total
    experts = f"Experts {percent(roles['experts'], total)}"
    # Projections to and from the experts' latent are shared by them all.
    kinds = {
        "shared" if "shared" in tensor.name or "latent" in tensor.name else "dense"
        for tensor in inventory.tensors
        if tensor.role == "ffn" and tensor.total
    }
    if kinds:
        return f"{experts}, {' + '.join(sorted(kinds))} {percent(roles['ffn'], total)}"
    return f"{experts}, routers {percent(roles['router'], total)}" if roles["router"] else experts


def _callouts(inventory: Inventory, drawn: Sequence[Segment]) -> list[Markup]:
    found = [callout for callout in map(_callout, drawn) if callout]
    if inventory.roles["experts"]:
        keys = {"data_part": "ffn", "data_term": "mixture"}
        key = el("button.experts", experts_caption(inventory), type="button", **keys)
        found.insert(bool(inventory.head_reuses), key)
    return found


def _callout(segment: Segment) -> Markup | None:
    """A label above the bar for parts too narrow to see: a tied head, and the norms."""
    part = segment.part
    if part.reuses:
        text: Child = el("b", part.label), " shares this table"
    elif part.key == "rest":
        text = f"{part.label} {segment.share}"
    else:
        return None
    return el("button", text, type="button", data_part=part.key)


def _label(segment: Segment) -> Markup:
    part, _, size, share = segment
    figures = {"share": share, "count": short(part.total), "size": hundredths(size)}
    return _LABEL.fill(key=part.key, label=part.label, **figures)


def active_spans(inventory: Inventory) -> Iterator[tuple[Part, float, float]]:
    """The start and size of what one token uses of each part, as fractions of the total."""
    start = 0.0
    for part, _, size, _ in segments(inventory):
        used = size - (inventory.idle / inventory.total if part.key == "ffn" else 0)
        yield part, start, used
        start += used


def placement(start: float, size: float) -> str:
    return f"left:{hundredths(start, 3)}%;width:{hundredths(size, 3)}%"


def tied_head_html(size: float) -> Markup:
    """An outline on the table that the head shares."""
    return el("u.shared", data_part="head", style=f"width:{hundredths(size, 3)}%")
