"""The tally as HTML: a drawing, the entries so far, and their sum."""

from math import prod

from ...errors import ModelError, Problem
from ...model.editing import edit, setting_of
from ...model.model import Model
from ...model.settings import show
from ...numerals import exact, percent
from ...render import words
from ...render.markup import Markup, el, hundredths, join
from ...render.options import Options
from .ledger import STAGES, Ledger, ledger_of
from .squares import LAYER_ASPECT, MODEL_ASPECT, USUAL_HEIGHT, Box, one_layer, whole_model

MOST_CELLS = 5000
MOST_STRIPES = 32
MOST_VALUES = 8


def choices(model: Model, options: Options) -> dict[str, Model]:
    """The model with each of the values that the author offers."""
    key, values = options.text("key"), options.text("values").replace(",", " ").split()
    if not (key or values):
        return {}
    if not (key and 0 < len(values) <= MOST_VALUES):
        message = f"tally.key names a setting, and tally.values up to {MOST_VALUES} of its values."
        raise ModelError(Problem("values" if values else "key", message))
    setting_of(model, key)
    return {value: edit(model, {key: value}) for value in values}


def controls(model: Model, options: Options) -> Markup:
    try:
        offered, key = choices(model, options), options.text("key")
    except ModelError:
        return Markup()
    if not offered:
        return Markup()
    label = setting_of(model, key).label
    buttons = (
        el(
            "button",
            show(other.value(key)),
            type="button",
            data_option=key,
            data_value=value,
            aria_pressed=other.value(key) == model.value(key),
        )
        for value, other in offered.items()
    )
    group = el("div.segmented", buttons, role="group", aria_label=label)
    return el("div.tally-choice", el("span", label, aria_hidden=True), group)


def body(model: Model, options: Options) -> Markup:
    choices(model, options)
    upto = options.choice("upto", STAGES[::-1])
    new = options.choice("new", (upto if options.text("upto") else "none", *STAGES))
    ledger = ledger_of(model, upto)
    shown = options.choice("show", ("model", "layer", "cells"))
    if shown == "cells":
        drawing = _cells(ledger)
    elif shown == "layer":
        drawing = join(_frame(one_layer(model, ledger, new), shown), _scale(model, ledger, shown))
    else:
        frame = _frame(whole_model(model, ledger, new), shown)
        ribbon = _ribbon(model, ledger) if upto == "tokens" else None
        drawing = join(ribbon, frame, _scale(model, ledger, shown))
    table = _table(ledger, new, has_working=shown != "cells")
    return el("div.tally", drawing, table, _sum(model, ledger))


def _frame(boxes: list[Box], shown: str) -> Markup:
    aspect = LAYER_ASPECT if shown == "layer" else MODEL_ASPECT
    tallest = max(box.y + box.height for box in boxes)
    if shown == "layer":
        tallest = max(tallest, USUAL_HEIGHT + 0.2)
    across = max(max(box.x + box.width for box in boxes), tallest * aspect)

    def drawn(box: Box) -> Markup:
        sizes = {"x": box.x, "y": box.y, "w": box.width, "h": box.height}
        if box.start:
            sizes |= {"from-x": box.start[0], "from-w": box.start[1]}
        style = "".join(
            f"--{name}:{hundredths(size / across, 3) or 0};" for name, size in sizes.items()
        )
        is_striped = 1 < box.stripes <= MOST_STRIPES
        return el(
            "i",
            el("span", box.label) if box.label else None,
            class_=f"{box.looks}{' grows' * bool(box.start)}{' striped' * is_striped}".strip()
            or None,
            style=style + (f"--stripes:{box.stripes}" if is_striped else ""),
            data_key=box.key,
            data_part=box.part,
        )

    style = f"--square:{hundredths(1 / across, 3)};aspect-ratio:{aspect}"
    name = "One layer" if shown == "layer" else "The model"
    label = f"{name}, drawn so that area is parameters. The table that follows has the numbers."
    frame = el("div", map(drawn, boxes), style=style, role="img", aria_label=label)
    return el("div", frame, class_=f"tally-squares tally-{shown}")


def _ribbon(model: Model, ledger: Ledger) -> Markup:
    """The token table in its true proportions, before it is cut up."""
    squares = ledger.entries["tokens"].whole / ledger.square
    style = f"aspect-ratio:{max(squares, 4):.2f};background-size:{hundredths(1 / squares, 3)}%"
    return el(
        "div.tally-ribbon",
        el("p", "The table in its true shape, on its side"),
        el("i", style=style, data_part="embeddings") if squares >= 4 else None,
        el("p", "The same table, cut into squares and stacked"),
        hidden=squares < 4,
    )


def _scale(model: Model, ledger: Ledger, shown: str) -> Markup:
    width, routing = exact(model.value("width")), model.inventory.routing
    text = f"One square is {width} × {width} = {exact(ledger.square)} parameters."
    if shown == "layer" and routing:
        text += f" A token uses {routing[0]} of the {routing[1]} experts."
    return el("p.tally-scale", text)


def _cells(ledger: Ledger) -> Markup:
    entries = [entry for entry in ledger.entries.values() if entry.built]
    if ledger.total > MOST_CELLS:
        message = f"Cells are drawn for {exact(MOST_CELLS)} parameters at most. Shrink the model."
        raise ModelError(Problem("show", message))
    grids, widest = [], 1
    for entry in entries:
        for tensor in entry.tensors:
            rows, columns = prod(tensor.shape[:-1]), prod(tensor.shape[-1:])
            if entry.part in ("attention", "ffn"):
                rows, columns = sorted((rows, columns))
            widest = max(widest, columns)
            grid = el("i", style=f"--rows:{rows};--columns:{columns}")
            size = el("span", f"{rows} × {columns} = ", el("b", exact(rows * columns)))
            copies = tensor.count * entry.built // entry.whole
            grids += [el("li", grid, size, data_part=entry.part)] * copies
    return el("ul.tally-cells", grids, style=f"--widest:{widest}", aria_label="Its tensors")


def _table(ledger: Ledger, new: str, has_working: bool) -> Markup:
    rows = (
        el(
            "tr",
            el(
                "th",
                entry.label,
                " ",
                el("small", entry.working) if has_working else None,
                scope="row",
            ),
            el("td", exact(entry.built)),
            el("td", percent(entry.built, ledger.total)),
            data_part=entry.part,
            data_key=entry.stage,
            class_="new" if entry.stage == new != "layers" else None,
        )
        for entry in ledger.entries.values()
        if ledger.has_reached(entry.stage)
    )
    return el("table", el("tbody", rows), aria_label="Parameters and share, by part")


def _sum(model: Model, ledger: Ledger) -> Markup:
    """A page may repeat what has `data-tally` where it stays in view."""
    inventory = model.inventory
    name = words.label(model) if model.nickname or not model.changes else "this model"
    caption = "so far" if ledger.total < inventory.total else f"in {name}"
    if inventory.idle and ledger.total == inventory.total:
        caption += f", {exact(inventory.active)} of them active"
    strip = (
        el(
            "i",
            style=f"width:{hundredths(e.built / inventory.total) or 0}%",
            data_part=e.part,
            data_key=e.stage,
        )
        for e in ledger.entries.values()
    )
    total = el("strong", exact(ledger.total))
    text = el("p", total, " ", el("span", caption), aria_live="polite")
    return el("div.tally-sum", text, el("div", strip), data_tally=True)
