"""What it costs: three questions, each with a sentence and a figure, and the rest folded away."""

from ...errors import ModelError
from ...model.model import Model
from ...numerals import exact, short
from ...render import words
from ...render.controls import button, option_attributes, select, text_field
from ...render.markup import Child, Markup, el, join
from ...render.options import Options
from ...render.words import Sentence, as_html
from . import FEATURE, figures, findings, questions
from .assumptions import assumptions
from .cards import CARDS
from .estimate import Costs, read_costs, read_usage
from .memory import PRECISIONS
from .run import USUAL_UTILISATION, Run
from .tuning import Tuning

_PRECISIONS = {name: f"{PRECISIONS[name]}-bit" for name in ("bf16", "fp32", "int8", "int4")}
_FLOPS_DEFINED = (
    "A FLOP is one multiplication or addition. An MFLOP is a million of them, and G, T, P and E "
    "are each a thousand times the last."
)


def controls(model: Model, options: Options) -> Markup:
    """Each question has its own. A link with a refused option has no body to correct it in."""
    resets = []
    for key in filter(options.text, FEATURE.options):
        try:
            read_costs(model, {key: options.text(key)})
        except ModelError:
            resets.append(button(options, key, "", f"Reset the {key.replace('_', ' ')}"))
    return join(resets)


def body(model: Model, options: Options) -> Markup:
    costs = read_costs(model, {key: options.text(key) for key in FEATURE.options})
    answers = (
        _to_run(costs, options),
        _to_fine_tune(costs, costs.tuning, options) if costs.tuning else None,
        _to_train(costs, options) if costs.training_flops(1) else None,
    )
    sections = (
        el("div.costs-question", el("h3", title), answer, data_key=title)
        for title, answer in zip(questions.TITLES, answers, strict=True)
        if answer
    )
    terms = ((el("dt", term), el("dd", text)) for term, text in assumptions(costs).items())
    return el("div.costs", sections, _folded("What these figures assume", el("dl", terms)))


def _to_run(costs: Costs, options: Options) -> Markup:
    usual = read_usage(costs.model)

    def setter(key: str, value: str) -> figures.Attributes:
        return option_attributes(options, key, "" if value == str(getattr(usual, key)) else value)

    fields, blocks = [_menu(options, "precision", "Weights", _PRECISIONS)], []
    if running := costs.running:
        fields = [
            text_field(options, "context", "Context", exact(usual.context)),
            text_field(options, "batch", "Batch", "1"),
            *fields,
            _menu(options, "cache_precision", "Cache", {"": "Auto", **_PRECISIONS}),
        ]
        cache = figures.cache_html(costs, running, setter) if costs.cache else ""
        blocks.append(_block("KV cache", findings.cache(costs, running), cache))
        if running.flops(costs.usage.context):
            shares = figures.shares_html(costs, running)
            growth = figures.attention_html(costs, running, setter) if running.attention else ""
            blocks += [
                _block("Work for one token", findings.compute(costs, running), shares),
                _block("As the context grows", findings.attention(costs, running), growth),
            ]
    more = _folded("The cache, and the work for one token", el("div.costs-blocks", blocks))
    rest = more if blocks else el("p.note", costs.withheld)
    memory = figures.memory_html(costs, setter)
    return _answer(questions.to_run(costs), el("div.options", fields), memory, rest)


def _to_fine_tune(costs: Costs, tuning: Tuning, options: Options) -> Markup:
    adapted, logits = tuning.adapted, findings.logits(costs)
    about = words.trainable(adapted) if adapted else tuning.withheld
    blocks = [_block("Part by part", [about, " ", logits], figures.floor_parts_html(tuning))]
    if added := questions.on_added_tokens(costs):
        field = text_field(options, "add_tokens", "Tokens to add", exact(Run().add_tokens))
        blocks.append(_block("Adding tokens", [added], el("div.options", field)))
    title = "Part by part, and adding tokens" if added else "Part by part"
    rest = _folded(title, el("div.costs-blocks", blocks))
    settings = el("div", data_settings=True)  # The page puts the model's LoRA fields here.
    said = questions.to_fine_tune(costs, tuning)
    return _answer(said, settings, figures.floors_html(tuning), rest)


def _to_train(costs: Costs, options: Options) -> Markup:
    def setter(key: str, value: str) -> figures.Attributes:
        return option_attributes(options, key, "" if value == Run().card else value)

    fields = [
        text_field(options, "tokens", "Tokens", short(costs.usual_tokens)),
        text_field(options, "cards", "Cards", "1"),
        text_field(options, "utilisation", "Use, %", str(USUAL_UTILISATION)),
        text_field(options, "throughput", "Or tokens/s"),
    ]
    sources = (
        el(
            "li",
            f"{card.title}: {card.peak / 10**12:g} TFLOPs a second, from ",
            el("a", card.source, href=card.url, target="_blank", rel="noreferrer"),
        )
        for card in CARDS.values()
    )
    rest = _folded("FLOPs, and each card’s peak", (el("p", _FLOPS_DEFINED), el("ul", sources)))
    hours = figures.hours_html(costs, setter)
    return _answer(questions.to_train(costs), el("div.options", fields), hours, rest)


def _answer(sentence: Sentence, fields: Markup, figure: Markup, rest: Markup) -> Markup:
    said = el("p.takeaway", as_html(sentence))
    return join(el("div", said, fields), el("div", figure), rest)


def _menu(options: Options, key: str, label: str, choices: dict[str, str]) -> Markup:
    # A link may spell a precision in a way that the menu does not list.
    typed = options.text(key)
    extra = {typed: typed[:12]} if typed and typed not in choices else {}
    return select(options, key, label, choices | extra)


def _folded(summary: str, content: Child) -> Markup:
    return el("details", el("summary", summary), content)


def _block(title: str, finding: Sentence, figure: str) -> Markup:
    return el("div", el("h4", title), el("p", as_html(finding)), el("div", figure))
