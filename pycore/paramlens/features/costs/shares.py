"""Each part's share of the parameters, flowing into its share of the work."""

from ...model.parts import parts
from ...numerals import percent
from ...render.markup import escape, hundredths
from ..count.bar import ROOMY
from .estimate import Costs, Running
from .units import flops


def shares_html(costs: Costs, running: Running) -> str:
    inventory, work = costs.model.inventory, running.parts(costs.usage.context)
    total = sum(work.values())
    above, below, ribbons, rows = [], [], [], []
    top = bottom = 0.0
    for part in parts(inventory):
        held, done = part.total / inventory.total, work[part.key] / total
        held_text = escape(percent(part.total, inventory.total)) if part.total else "shared"
        done_text = escape(percent(work[part.key], total))
        above.append(_mark(part.key, held, held_text))
        below.append(_mark(part.key, done, done_text))
        # A tied head's work comes from the table that it shares, which is the first.
        source = (0.0, part.reuses.total / inventory.total) if part.reuses else (top, held)
        if done:
            ribbons.append(_ribbon(part.key, source, (bottom, done)))
        top, bottom = top + held, bottom + done
        idle = "not per token" if part.key == "towers" else "none"
        rows.append(
            f'<tr data-part="{part.key}"><th scope="row">{part.label}</th><td>{held_text}</td>'
            f"<td>{done_text}</td><td>{flops(work[part.key]) if done else idle}</td></tr>"
        )
    titles = "".join(
        f'<th scope="col">{t}</th>' for t in ("Part", "Parameters", "Work", "Per token")
    )
    return (
        f'<div class="costs-flow" aria-hidden="true"><p>Parameters</p><div>{"".join(above)}</div>'
        f'<svg viewBox="0 0 100 2" preserveAspectRatio="none">{"".join(ribbons)}</svg>'
        f"<div>{''.join(below)}</div><p>Work</p></div>"
        f'<table class="costs-parts"><thead><tr>{titles}</tr></thead>'
        f"<tbody>{''.join(rows)}</tbody></table>"
    )


def _mark(key: str, size: float, share: str) -> str:
    text = share if size >= ROOMY else ""
    return f'<i data-part="{key}" style="width:{hundredths(size, 3)}%">{text}</i>' if size else ""


def _ribbon(key: str, top: tuple[float, float], bottom: tuple[float, float]) -> str:
    """Each end is a start and a width."""
    a, b, c, d = (hundredths(x) for start, size in (top, bottom) for x in (start, start + size))
    return f'<path data-part="{key}" d="M{a} 0C{a} 1 {c} 1 {c} 2H{d}C{d} 1 {b} 1 {b} 0z"/>'
