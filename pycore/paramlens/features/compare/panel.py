"""Up to six pinned models side by side, or one model before and after a switch."""

from collections.abc import Sequence

from ...errors import ModelError
from ...model.model import Model
from ...model.parts import PART_OF
from ...model.settings import SETTINGS
from ...numerals import short
from ...render import words
from ...render.controls import button, option_attributes, select
from ...render.markup import Child, Markup, el, join, table_head
from ...render.options import Options
from ...render.preset_menu import preset_menu
from ...render.svg import Drawing, Theme
from ...sources.links import to_link
from ...sources.pins import MOST_PINS, to_pin, write_pins
from ...sources.presets import entries
from .bars import Bar, bar_html, bars, comparison_drawing, legend_html
from .comparison import Row, differing_settings, flipped, role_rows, sum_rows, switches
from .lineup import BARS, CHOICES, Lineup, checked_lineup
from .words import Name, caveats, count_text, difference_text, finding, setting_text


def body(model: Model, options: Options) -> Markup:
    lineup = checked_lineup(model, options)
    models, names = lineup.models, lineup.names
    drawn = bars(models, names, lineup.bars == "absolute")
    return join(
        el("div", (el("p.alert", p, role="alert") for p in lineup.problems), data_key="alerts"),
        el("p.takeaway", finding(models, names).html()),
        el("ol.compare-bars", (_bar_row(i, bar, lineup, options) for i, bar in enumerate(drawn))),
        legend_html(models),
        el("p.note", " ".join([*caveats(models, names), _advice(lineup)]), role="status"),
        el("div.options.compare-tools", _scales(options, lineup), _switches(options, lineup)),
        _tables(lineup, options),
    )


def drawing(model: Model, options: Options, theme: Theme) -> Drawing:
    lineup = checked_lineup(model, options)
    drawn = comparison_drawing(lineup.models, lineup.names, lineup.bars == "absolute", theme)
    return drawn._replace(note=" ".join([*lineup.problems, drawn.note]))


def _bar_row(place: int, bar: Bar, lineup: Lineup, options: Options) -> Markup:
    model, name = lineup.models[place], bar.name

    def action(pins: str, label: str, face: str) -> Markup:
        pinning = option_attributes(options, "models", pins)
        return el("button", face, type="button", **pinning, aria_label=label, title=label)

    others = [pin for pin in lineup.kept if pin is not model]
    if lineup.switch:
        actions = el("small", "After" if place else "Before")
    elif model in lineup.pins:
        first = action(write_pins([model, *others]), f"Compare the others with {name}", "↑")
        actions = join(place > 0 and first, action(lineup.without(model), f"Remove {name}", "×"))
    else:
        pins = lineup.kept if model in lineup.kept else [*lineup.kept, model]
        actions = action(write_pins(pins), f"Pin {name}", "Pin")
    link = el("a", name_html(name), href=f"#{to_link(model)}", data_opens=True)
    title = el("p", link, " ", el("span.size", bar.size))
    return el("li", title, el("p.actions", actions), bar_html(bar))


def _advice(lineup: Lineup) -> str:
    if lineup.switch:
        state = lineup.models[1].value(lineup.switch.key)
        return f"With this switch {'on' if state else 'off'}, {lineup.switch.effects[state]}."
    if not lineup.pins:
        return "These are suggestions. Pin this model, then change anything to see the difference."
    if len(lineup.models) == 1 and lineup.is_closed:
        return "Add a model to see how it differs."
    if len(lineup.models) == 1:
        return "Now change any setting or open another model, and it appears here beside the pin."
    if len(lineup.pins) == MOST_PINS:
        return "Six models are pinned, which is the most. Remove one to pin another."
    return "Differences are against the first model."


def _tables(lineup: Lineup, options: Options) -> Markup:
    """A phone has room for the first model and one other."""
    models, names = lineup.models, lineup.names
    if len(models) == 1:
        return Markup()
    menu = None
    if options.narrow and len(models) > 2:
        places = {str(place): str(name) for place, name in enumerate(names[1:], start=2)}
        other = int(options.text("column")) - 1 if options.text("column") in places else 1
        menu = select(options, "column", f"Differences from {names[0]}", places)
        models, names = [models[0], models[other]], [names[0], names[other]]
    opened = bool(lineup.pins or lineup.switch)
    return join(differences_html(models, names, opened, menu), settings_html(models, names, opened))


def controls(model: Model, options: Options) -> Markup:
    """The rest follow the bars. A link with a refused option has no body to correct it in."""
    lineup = Lineup(model, options)
    back = "← Back to the pinned models" if lineup.pins else "← Back to other models"
    lead = (
        button(options, "switch", "", back) if lineup.switch else _pinning(model, options, lineup)
    )
    resets = (
        button(options, key, "", f"Reset the {key}")
        for key, among in CHOICES.items()
        if options.text(key) not in ("", *among)
    )
    return join(lead, resets)


def _scales(options: Options, lineup: Lineup) -> Markup:
    scales = (
        button(options, "bars", key, label, kind="", aria_pressed=key == lineup.bars)
        for key, label in BARS.items()
    )
    return el("div.segmented", scales, role="group", aria_label="Bars")


def _pinning(model: Model, options: Options, lineup: Lineup) -> Markup:
    """The button uses aria-disabled, since `disabled` would drop the keyboard's focus."""
    full, pinned = len(lineup.pins) == MOST_PINS, lineup.is_pinned(model)
    pins = write_pins([*lineup.pins, model])
    action = (
        {"aria_disabled": "true"} if full or pinned else option_attributes(options, "models", pins)
    )
    label = "This model is pinned" if pinned else "Pin this model"
    kept = [to_pin(other) for other in lineup.kept]
    names = [] if full else [name for name in entries() if name not in kept]
    prefix = "".join(f"{pin}," for pin in kept)
    prompt = "Six at most" if full else "Add a model…"
    return join(
        el("button", label, type="button", class_="chip", **action),
        preset_menu("compare.models", "Add a model", prompt, names, prefix=prefix),
    )


def _switches(options: Options, lineup: Lineup) -> Markup:
    """They flip the current model, so they are offered only while it is among the bars."""
    model, shown = lineup.current, list(map(to_pin, lineup.models))
    if to_pin(model) not in shown:
        return Markup()
    name = lineup.names[shown.index(to_pin(model))]
    chips = []
    for switch in switches(model):
        try:
            change = flipped(model, switch).inventory.total - model.inventory.total
        except ModelError:
            continue
        effect = f"{'+' if change > 0 else '−' if change else '±'}{short(abs(change))}"
        on = switch == lineup.switch
        label = words.action(switch, 1 - model.value(switch.key)), " ", el("span", effect)
        action = option_attributes(options, "switch", "" if on else switch.key)
        chips.append(el("button", label, type="button", class_="chip", aria_pressed=on, **action))
    if not chips:
        return Markup()
    return el(
        "div.chips.compare-switches",
        el("span", f"{name.title if lineup.switch else name}, before and after:"),
        chips,
        data_key="switches",
        role="group",
        aria_label="Before and after",
    )


def name_html(name: Name) -> Markup:
    return join(el("b", name.title), name.variant and (" ", el("small", name.variant)))


def differences_html(
    models: Sequence[Model], names: Sequence[Name], opened: bool, menu: Child
) -> Markup:
    roles = el("tbody", (_row(row, models) for row in role_rows(models)))
    sums = el("tbody.sums", (_row(row, models) for row in sum_rows(models)))
    return _details("Exact differences", opened, menu, _table("Parameters", names, roles, sums))


def settings_html(models: Sequence[Model], names: Sequence[Name], opened: bool) -> Markup | None:
    rows = []
    for key, values in differing_settings(models).items():
        cells = (
            el("td.same" if value in (values[0], None) else "td.change", setting_text(model, key))
            for model, value in zip(models, values, strict=True)
        )
        rows.append(el("tr", el("th", SETTINGS[key].label, scope="row"), cells, data_key=key))
    if not rows:
        known = all(model.has_config for model in models)
        return el("p.compare-more.note", "No setting differs.") if known else None
    count = "1 setting differs" if len(rows) == 1 else f"{len(rows)} settings differ"
    return _details(count, opened, _table("Setting", names, el("tbody", rows)))


def _details(summary: str, opened: bool, *content: Child) -> Markup:
    """The page keeps the reader's open or closed state until `data-key` changes."""
    title = el("summary", summary)
    return el("details.compare-more", title, content, data_key=str(opened), open=opened)


def _table(corner: str, names: Sequence[Name], *bodies: Markup) -> Markup:
    head = table_head(corner, *map(name_html, names))
    table = el("table", head, bodies, aria_label=f"{corner}: differences from {names[0]}")
    return el("div.compare-table", table, style=f"--columns:{len(names)}")


def _row(row: Row, models: Sequence[Model]) -> Markup:
    cells = []
    for place, (model, count) in enumerate(zip(models, row.counts, strict=True)):
        tied = row.key == "head" and not count and model.inventory.head_reuses
        change = row.differences[place]
        text = difference_text(change, model, models[0])
        difference = (" ", el("span.change" if change else "span.same", text)) if place else None
        cells.append(el("td", "0 (tied)" if tied else count_text(count, model), difference))
    part = PART_OF.get(row.key)
    return el("tr", el("th", row.label, scope="row"), cells, data_key=row.key, data_part=part)
