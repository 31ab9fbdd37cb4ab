"""Tables with a bar in each row: memory by precision, and cache and attention by context."""

from collections.abc import Callable, Sequence

from ...model.parts import parts
from ...numerals import exact, percent
from ...render.markup import escape, hundredths
from .estimate import Costs, Running, own_context
from .memory import ONE_OF_EACH_SIZE, PRECISIONS, bytes_of
from .units import binary_bytes, decimal_bytes, flops

Sets = Callable[[str, str], str]
"""From an option and a value, the attributes of a button that sets it."""
Marks = Sequence[tuple[str, float]]
"""Each mark's attributes, and its share of the longest bar."""
_SIZES = ("Decimal", "Binary")
_ATTENTION, _STATE = 'data-part="attention"', 'data-part="state_space"'


def memory_html(costs: Costs, sets: Sets) -> str:
    inventory, training = costs.model.inventory, sum(costs.training.values())
    longest = training or bytes_of(inventory.total, "fp32")
    titles = (inventory.heading("Weights"), *_SIZES)

    def marks(size: int) -> Marks:
        scale = size / longest / inventory.total
        return [(f'data-part="{p.key}"', p.total * scale) for p in parts(inventory)]

    rows = []
    for name in ONE_OF_EACH_SIZE:
        size, bits = bytes_of(inventory.total, name), PRECISIONS[name]
        chosen = bits == PRECISIONS[costs.usage.precision]
        label = _button(f"{bits}-bit", sets("precision", name), chosen)
        rows.append(_row(label, marks(size), _both_units(size)))
    if not training:
        return _table(titles, rows, "Without the base model.")
    weights = costs.training["weights"]
    state = ('class="costs-extra"', 1 - weights / training)
    rows.append(_row("Training", [*marks(weights), state], _both_units(training)))
    note = "Hatched: gradients, a 32-bit copy and Adam’s two moments."
    return _table(titles, rows, note)


def cache_html(costs: Costs, running: Running, sets: Sets) -> str:
    sizes = {n: running.cache_bytes(costs.usage._replace(context=n)) for n in costs.contexts()}
    state, longest = running.state_bytes(costs.usage), max(costs.weights, *sizes.values())
    rows = [
        _row(
            _context(costs, context, sets),
            [(_STATE, state / longest), (_ATTENTION, (size - state) / longest)],
            _both_units(size),
        )
        for context, size in sizes.items()
    ]
    weights = [('class="costs-plain"', costs.weights / longest)]
    rows.append(_row("Weights", weights, _both_units(costs.weights)))
    batch = f"For {exact(costs.usage.batch)} sequences. " if costs.usage.batch > 1 else ""
    return _table(("Tokens", *_SIZES), rows, batch + _beyond(costs))


def attention_html(costs: Costs, running: Running, sets: Sets) -> str:
    rows, matrices = [], running.matrices["attention"]
    for context in costs.contexts():
        scores, total = running.scores(context), running.flops(context)
        marks = [
            (_ATTENTION, matrices / total),
            (f'{_ATTENTION} class="costs-extra"', scores / total),
            ('class="costs-rest"', (total - matrices - scores) / total),
        ]
        cells = percent(matrices + scores, total), flops(total)
        rows.append(_row(_context(costs, context, sets), marks, cells))
    note = f"Solid: attention’s matrices. Hatched: its scores. {_beyond(costs)}"
    return _table(("Tokens", "Share", "All work"), rows, note)


def _both_units(size: int) -> tuple[str, str]:
    return decimal_bytes(size), binary_bytes(size)


def _beyond(costs: Costs) -> str:
    own = own_context(costs.model)
    return "* Longer than this model’s context." if own and own < costs.contexts()[-1] else ""


def _context(costs: Costs, context: int, sets: Sets) -> str:
    label = ("*" if context > (own_context(costs.model) or context) else "") + exact(context)
    return _button(label, sets("context", str(context)), context == costs.usage.context)


def _button(label: str, attributes: str, chosen: bool) -> str:
    pressed = str(chosen).lower()
    return f'<button type="button" {attributes} aria-pressed="{pressed}">{label}</button>'


def _row(label: str, marks: Marks, cells: Sequence[str]) -> str:
    bar = "".join(f'<i {kind} style="width:{hundredths(n, 3)}%"></i>' for kind, n in marks if n)
    first, second = map(escape, cells)
    return (
        f'<tr><th scope="row">{label}</th><td class="costs-bar" aria-hidden="true">'
        f"<span>{bar}</span></td><td>{first}</td><td>{second}</td></tr>"
    )


def _table(titles: Sequence[str], rows: list[str], note: str) -> str:
    first, *others = (f'<th scope="col">{title}</th>' for title in titles)
    return (
        f'<table class="costs-ladder"><thead><tr>{first}<td aria-hidden="true"></td>'
        f"{''.join(others)}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
        f'<p class="note">{note}</p>'
    )
