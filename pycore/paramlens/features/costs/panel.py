"""What it costs: memory to run and to train, the cache, and FLOPs per token."""

from ...model.model import Model
from ...numerals import exact
from ...render.controls import option_attributes, select, text_field
from ...render.markup import Markup, el, join
from ...render.options import Options
from ...render.words import Sentence, as_html
from . import figures, findings
from .assumptions import assumptions
from .estimate import Costs, read_usage
from .memory import PRECISIONS

_KEYS = ("context", "batch", "precision", "cache_precision")
_PRECISIONS = {name: f"{PRECISIONS[name]}-bit" for name in ("bf16", "fp32", "int8", "int4")}
_FLOPS_DEFINED = (
    "A FLOP is one multiplication or addition. An MFLOP is a million of them, and G, T, P and E "
    "are each a thousand times the last."
)


def controls(model: Model, options: Options) -> Markup:
    def menu(key: str, label: str, choices: dict[str, str]) -> Markup:
        # A link may spell a precision in a way that the menu does not list.
        typed = options.text(key)
        extra = {typed: typed[:12]} if typed and typed not in choices else {}
        return select(options, key, label, choices | extra)

    usage = read_usage(model)
    weights = menu("precision", "Weights", _PRECISIONS)
    if Costs(model, usage).running is None:
        return weights
    return join(
        text_field(options, "context", "Context", exact(usage.context)),
        text_field(options, "batch", "Batch", "1"),
        weights,
        menu("cache_precision", "Cache", {"": "Auto", **_PRECISIONS}),
    )


def body(model: Model, options: Options) -> Markup:
    costs = Costs(model, read_usage(model, *map(options.text, _KEYS)))
    usual = read_usage(model)._asdict()

    def setter(key: str, value: str) -> figures.Attributes:
        return option_attributes(options, key, "" if value == str(usual[key]) else value)

    memory = [*findings.memory(costs), " ", *findings.training(costs)]
    title = "Weights and training" if costs.training else "Weights"
    blocks = [_block(title, memory, figures.memory_html(costs, setter))]
    if running := costs.running:
        cache = figures.cache_html(costs, running, setter) if costs.cache else ""
        blocks.append(_block("KV cache", findings.cache(costs, running), cache))
        if running.flops(costs.usage.context):
            shares = figures.shares_html(costs, running)
            growth = figures.attention_html(costs, running, setter) if running.attention else ""
            blocks += [
                _block("Work for one token", findings.compute(costs, running), shares),
                _block("As the context grows", findings.attention(costs, running), growth),
            ]
    headline, detail = findings.finding(costs)
    terms = ((el("dt", term), el("dd", text)) for term, text in assumptions(costs).items())
    return el(
        "div.costs",
        el("p.takeaway", as_html(headline)),
        el("p.lede", as_html(detail)),
        el("div.costs-blocks", blocks),
        costs.running and el("p.note", _FLOPS_DEFINED),
        el("details", el("summary", "What these figures assume"), el("dl", terms)),
    )


def _block(title: str, finding: Sentence, figure: str) -> Markup:
    return el("div", el("h3", title), el("p", as_html(finding)), el("div", figure))
