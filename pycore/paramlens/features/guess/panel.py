"""A guess is two cuts in a bar, each a percentage from its left end."""

from ...errors import ModelError, Problem
from ...model.model import Model
from ...model.parts import TABLES, total_of
from ...numerals import exact, percent
from ...render import words
from ...render.markup import Markup, el, hundredths, join
from ...render.options import Options

SHARES = {
    "embeddings": ("Tables", TABLES),
    "attention": ("Attention", ("attention",)),
    "ffn": ("Feed-forward", ("ffn",)),
}
CUTS = {
    "first": ("Where the tables end, in percent", 33),
    "second": ("Where attention ends, in percent", 67),
}
CLOSE = 5
"""A guess within this many points of every share is called close."""


def controls(model: Model, options: Options) -> Markup:
    """None: the bar in the body is the control."""
    return Markup()


def body(model: Model, options: Options) -> Markup:
    inventory = model.inventory
    counts = {part: total_of(inventory, *keys) for part, (_, keys) in SHARES.items()}
    if inventory.certainty != "exact" or sum(counts.values()) * 100 <= inventory.total * 99:
        message = "A guess needs a model that is nearly all tables, attention and feed-forward."
        raise ModelError(Problem("model", message))
    cuts = {key: options.whole(key, "A cut", at, (0, 100)) for key, (_, at) in CUTS.items()}
    if options.choice("show", ("question", "answer")) == "question":
        sliders = (
            el(
                "input",
                type="range",
                max=100,
                value=cuts[key],
                aria_label=label,
                data_option=f"guess.{key}",
                autocomplete="off",
            )
            for key, (label, _) in CUTS.items()
        )
        return el("div.guess", _guessed(cuts, join(sliders)))
    shares = {part: percent(count, inventory.total) for part, count in counts.items()}
    strip = [
        el("i", style=f"width:{hundredths(count / inventory.total) or 0}%", data_part=part)
        for part, count in counts.items()
    ]
    total = el(
        "p", el("strong", exact(inventory.total)), " ", el("span", f"in {words.describe(model)}")
    )
    truth = join(
        el("p.guess-title", words.describe(model)),
        el("div.guess-bar", strip),
        _labels(shares),
        el("div", total, el("div", strip), data_tally=True, hidden=True),
    )
    if not any(map(options.text, CUTS)):
        return el("div.guess", truth)
    verdict = el("p.takeaway", _verdict(cuts, counts, inventory.total))
    return el("div.guess", _guessed(cuts), truth, verdict)


def _guessed(cuts: dict[str, int], sliders: Markup | None = None) -> Markup:
    """The styles size and label it from the cuts, so that a drag need not wait for Python."""
    strip = (el("i", data_part=part) for part in SHARES)
    return el(
        "div.guess-own",
        el("p.guess-title", "Your guess"),
        el("div.guess-bar", strip, sliders),
        _labels(dict.fromkeys(SHARES, "")),
        style="".join(f"--{key}:{cut};" for key, cut in cuts.items()),
        data_follows_sliders=True,
    )


def _labels(shares: dict[str, str]) -> Markup:
    labels = (el("li", el("b", shares[p]), label, data_part=p) for p, (label, _) in SHARES.items())
    return el("ul.guess-labels", labels)


def _verdict(cuts: dict[str, int], counts: dict[str, int], total: int) -> str:
    low, high = sorted(cuts.values())
    guessed = dict(zip(SHARES, (low, high - low, 100 - high), strict=True))
    errors = {part: guessed[part] * total - 100 * count for part, count in counts.items()}
    worst = max(errors, key=lambda part: abs(errors[part]))
    if abs(errors[worst]) <= CLOSE * total:
        return f"Well guessed: you were within {CLOSE} points on every part."
    name = SHARES[worst][0].lower()
    return (
        f"You were furthest out on {name if worst == 'attention' else f'the {name}'}: "
        f"you said {guessed[worst]}%, and it is {percent(counts[worst], total)}."
    )
