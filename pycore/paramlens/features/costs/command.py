"""`paramlens costs`"""

from argparse import ArgumentParser, Namespace

from ...model.model import Model
from ...render.arguments import add_json, add_source, model_from, print_report
from ...render.report import Report
from ...sources.locate import Source
from ..count.result import model_of
from . import FEATURE
from . import report as costs_report
from .cards import CARDS
from .estimate import USUAL_CONTEXT, read_costs
from .memory import PRECISIONS, USUAL_PRECISION
from .run import CHINCHILLA, Run


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    options = {
        "context": ("N", f"tokens in a sequence (default: the model's, up to {USUAL_CONTEXT})"),
        "batch": ("N", "sequences at once (default: 1)"),
        "precision": ("NAME", f"of weights: {', '.join(PRECISIONS)} (default: {USUAL_PRECISION})"),
        "cache-precision": ("NAME", "of the cache (default: the weights', but at least 16 bits)"),
        "tokens": ("N", f"to train on, such as 2.5B (default: {CHINCHILLA} for each parameter)"),
        "throughput": ("N", "tokens a second, for the hours; it replaces the card"),
        "card": ("NAME", f"to train on: {', '.join(CARDS)} (default: {Run().card})"),
        "cards": ("N", "how many of them (default: 1)"),
        "utilisation": ("PERCENT", f"of the card's peak (default: {Run().utilisation})"),
        "add-tokens": ("N", "what so many more tokens in the vocabulary would add"),
    }
    for name, (metavar, purpose) in options.items():
        parser.add_argument(f"--{name}", default="", metavar=metavar, help=purpose)
    add_json(parser)


def run(args: Namespace) -> None:
    print_report(
        _report(model_from(args), {key: getattr(args, key) for key in FEATURE.options}), args
    )


def costs(source: Source, **options: object) -> Report:
    """Memory, cache and compute. The command's flags are keywords, and any others are settings."""
    own = {key: options.pop(key, None) for key in FEATURE.options}
    usage = {key: "" if value is None else str(value) for key, value in own.items()}
    return _report(model_of(source, **options), usage)


def _report(model: Model, usage: dict[str, str]) -> Report:
    found = read_costs(model, usage)
    return Report(costs_report.as_dict(found), lambda screen: costs_report.as_text(found, screen))
