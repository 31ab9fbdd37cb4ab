"""The panel's figures: tables with a bar in each row, and parameters flowing into work."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from ...model.parts import parts
from ...numerals import exact, percent
from ...render.markup import Attribute, Markup, el, hundredths, join, table_head
from ..count.bar import ROOMY
from .cards import CARDS, MEMORY_SIZES
from .estimate import Costs, Running, own_context
from .memory import ONE_OF_EACH_SIZE, PRECISIONS, bytes_of
from .tuning import METHODS, PARTS, Tuning
from .units import binary_bytes, decimal_bytes, duration, flops, gibibytes

Attributes = Mapping[str, Attribute]
Sets = Callable[[str, str], Attributes]
"""From an option and a value, the attributes of a button that sets it."""
Marks = Sequence[tuple[Attributes, float]]
"""Each mark's attributes, and its share of the longest bar."""
_SIZES = ("Decimal", "Binary")
_ATTENTION, _STATE = {"data_part": "attention"}, {"data_part": "state_space"}
_HATCHED = {"class_": "costs-extra"}
_FROZEN, _TRAINED = {"class_": "costs-plain"}, {"class_": "costs-trained"}
_TRAINING_STATE = {"class_": "costs-trained costs-extra"}


def memory_html(costs: Costs, sets: Sets) -> Markup:
    inventory, rows = costs.model.inventory, []
    longest = bytes_of(inventory.total, "fp32") + costs.cache
    for name in ONE_OF_EACH_SIZE:
        size, bits = bytes_of(inventory.total, name), PRECISIONS[name]
        scale = size / longest / inventory.total
        marks = [({"data_part": part.key}, part.total * scale) for part in parts(inventory)]
        chosen = bits == PRECISIONS[costs.usage.precision]
        label = _button(f"{bits}-bit", sets("precision", name), chosen)
        cache = (_HATCHED, costs.cache / longest)
        rows.append(_row(label, [*marks, cache], _both_units(size + costs.cache)))
    notes = {
        "Hatched: the cache.": costs.cache,
        "Every expert is held, though few run at once.": costs.running and inventory.idle,
        "Without the base model." if costs.model.is_adapter else "Activations come on top.": True,
    }
    note = " ".join(text for text, applies in notes.items() if applies)
    heading = inventory.heading("Weights and cache" if costs.cache else "Weights")
    return _table((heading, *_SIZES), rows, note)


def floors_html(tuning: Tuning) -> Markup:
    """Each method's floor, and what it leaves on each size of card."""
    longest, rows = max(floor.size for floor in tuning.floors.values()), []
    for method, floor in tuning.floors.items():
        frozen, trained = floor.parts["frozen"], floor.parts["weights"]
        sizes = (frozen, trained, floor.size - frozen - trained)
        marks = zip((_FROZEN, _TRAINED, _TRAINING_STATE), sizes, strict=True)
        bar = el("span", (_mark(kind, size / longest) for kind, size in marks if size))
        cells = (_left(floor.left_on(gib)) for gib in MEMORY_SIZES)
        name = el("th", METHODS[method], " ", el("b", gibibytes(floor.size)), scope="row")
        drawn = el("td.costs-bar", bar, colspan=1 + len(MEMORY_SIZES))
        rows += [el("tr", name, cells), el("tr", drawn, aria_hidden=True)]
    cards = (
        el("th", f"{gib} GiB", el("small", card), scope="col") for gib, card in MEMORY_SIZES.items()
    )
    head = el("thead", el("tr", el("th", "Needs", scope="col"), cards))
    note = (
        "Grey: frozen. Solid: trained. Hatched: gradients and Adam’s state. What is left must "
        "hold the activations, and may not be enough."
    )
    return join(el("table.costs-floors", head, el("tbody", rows)), el("p.note", note))


def _left(size: int | None) -> Markup:
    if size is None:
        return el("td.costs-no", "cannot fit")
    return el("td", gibibytes(size), " ", el("small", "left"))


def floor_parts_html(tuning: Tuning) -> Markup:
    def row(label: str, sizes: Iterable[int]) -> Markup:
        cells = (el("td", gibibytes(size) if size else "none") for size in sizes)
        return el("tr", el("th", label, scope="row"), cells)

    floors = tuning.floors.values()
    rows = [row(label, (floor.parts[key] for floor in floors)) for key, label in PARTS.items()]
    head = table_head("Part", *(METHODS[method] for method in tuning.floors))
    total = row("Floor", (floor.size for floor in floors))
    return el("table.costs-parts", head, el("tbody", rows), el("tfoot", total))


def hours_html(costs: Costs, sets: Sets) -> Markup:
    run, work = costs.run, costs.training_flops(costs.tokens)
    hours = {n: run._replace(card=n, throughput=None).hours(costs.tokens, work) for n in CARDS}
    own = run.hours(costs.tokens, work)
    longest = max(own, *hours.values())
    rows = [_row("Yours", [(_TRAINED, own / longest)], [duration(own)])] if run.throughput else []
    for name, card in CARDS.items():
        chosen = name == run.card and not run.throughput
        label = _button(card.title, sets("card", name), chosen)
        marks = [(_TRAINED if chosen else _FROZEN, hours[name] / longest)]
        rows.append(_row(label, marks, [duration(hours[name])]))
    cards = "one card" if run.cards == 1 else f"{exact(run.cards)} cards"
    note = f"On {cards} at {run.utilisation:g}% of the peak. The memory is another matter."
    return _table(("Card", "Time"), rows, note)


def cache_html(costs: Costs, running: Running, sets: Sets) -> Markup:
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
    weights = [({"class_": "costs-plain"}, costs.weights / longest)]
    rows.append(_row("Weights", weights, _both_units(costs.weights)))
    batch = f"For {exact(costs.usage.batch)} sequences. " if costs.usage.batch > 1 else ""
    return _table(("Tokens", *_SIZES), rows, batch + _beyond(costs))


def attention_html(costs: Costs, running: Running, sets: Sets) -> Markup:
    rows, matrices = [], running.matrices["attention"]
    for context in costs.contexts():
        scores, total = running.scores(context), running.flops(context)
        marks = [
            (_ATTENTION, matrices / total),
            (_ATTENTION | _HATCHED, scores / total),
            ({"class_": "costs-rest"}, (total - matrices - scores) / total),
        ]
        cells = percent(matrices + scores, total), flops(total)
        rows.append(_row(_context(costs, context, sets), marks, cells))
    note = f"Solid: attention’s matrices. Hatched: its scores. {_beyond(costs)}"
    return _table(("Tokens", "Share", "All work"), rows, note)


def shares_html(costs: Costs, running: Running) -> Markup:
    """Each part's share of the parameters, flowing into its share of the work."""
    inventory, work = costs.model.inventory, running.parts(costs.usage.context)
    total = sum(work.values())
    above: list[Markup] = []
    below: list[Markup] = []
    ribbons, rows = [], []
    top = bottom = 0.0
    for part in parts(inventory):
        held, done = part.total / inventory.total, work[part.key] / total
        held_text = percent(part.total, inventory.total) if part.total else "shared"
        done_text = percent(work[part.key], total)
        for bar, size, share in ((above, held, held_text), (below, done, done_text)):
            if size:
                bar.append(_mark({"data_part": part.key}, size, share if size >= ROOMY else ""))
        # A tied head's ribbon starts at the token table, which is the first part.
        source = (0.0, part.reuses.total / inventory.total) if part.reuses else (top, held)
        if done:
            ribbons.append(_ribbon(part.key, source, (bottom, done)))
        top, bottom = top + held, bottom + done
        idle = "not per token" if part.key == "towers" else "none"
        figures = (held_text, done_text, flops(work[part.key]) if done else idle)
        cells = (el("td", figure) for figure in figures)
        rows.append(el("tr", el("th", part.label, scope="row"), cells, data_part=part.key))
    flow = el(
        "div.costs-flow",
        el("p", "Parameters"),
        el("div", above),
        el("svg", ribbons, viewBox="0 0 100 2", preserveAspectRatio="none"),
        el("div", below),
        el("p", "Work"),
        aria_hidden=True,
    )
    head = table_head("Part", "Parameters", "Work", "Per token")
    return join(flow, el("table.costs-parts", head, el("tbody", rows)))


def _both_units(size: int) -> tuple[str, str]:
    return decimal_bytes(size), binary_bytes(size)


def _beyond(costs: Costs) -> str:
    own = own_context(costs.model)
    return "* Longer than this model’s context." if own and own < costs.contexts()[-1] else ""


def _context(costs: Costs, context: int, sets: Sets) -> Markup:
    label = ("*" if context > (own_context(costs.model) or context) else "") + exact(context)
    return _button(label, sets("context", str(context)), context == costs.usage.context)


def _button(label: str, attributes: Attributes, chosen: bool) -> Markup:
    return el("button", label, type="button", **attributes, aria_pressed=chosen)


def _row(label: str, marks: Marks, cells: Sequence[str]) -> Markup:
    bar = el("span", (_mark(kind, size) for kind, size in marks if size))
    return el(
        "tr",
        el("th", label, scope="row"),
        el("td.costs-bar", bar, aria_hidden=True),
        (el("td", cell) for cell in cells),
    )


def _mark(attributes: Attributes, size: float, text: str = "") -> Markup:
    return el("i", text, **attributes, style=f"width:{hundredths(size, 3)}%")


def _table(titles: Sequence[str], rows: list[Markup], note: str) -> Markup:
    first, *others = (el("th", title, scope="col") for title in titles)
    head = el("thead", el("tr", first, el("td", aria_hidden=True), others))
    return join(el("table.costs-ladder", head, el("tbody", rows)), el("p.note", note))


def _ribbon(key: str, top: tuple[float, float], bottom: tuple[float, float]) -> Markup:
    """Each end is a start and a width."""
    a, b, c, d = (hundredths(x) for start, size in (top, bottom) for x in (start, start + size))
    return el("path", data_part=key, d=f"M{a} 0C{a} 1 {c} 1 {c} 2H{d}C{d} 1 {b} 1 {b} 0z")
