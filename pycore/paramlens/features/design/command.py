"""`paramlens design`"""

from argparse import ArgumentParser, Namespace

from ...model.editing import each_once
from ...render.arguments import SOURCE_HELP, CommandError, add_json, add_settings, print_report
from ...render.report import Report
from ...sources.locate import Source, load, with_roles
from ...sources.presets import DEFAULT
from ..count.result import model_of
from . import report as design_report
from .brief import COUNTS, Brief, Budget, read_budget
from .search import Candidate
from .search import design as search
from .shortfall import shortfall
from .trainers import TRAINERS, brief_for


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--budget", required=True, metavar="N", help="the most parameters, as in 150M or 1.5B"
    )
    parser.add_argument(
        "--like",
        default=DEFAULT,
        metavar="SOURCE",
        help=f"the model to follow: {SOURCE_HELP} (default: {DEFAULT})",
    )
    parser.add_argument(
        "--count", choices=COUNTS, default=COUNTS[0], help="what the budget counts (default: total)"
    )
    parser.add_argument(
        "--trainer", choices=TRAINERS, default="", help="only GPT-2 shapes that it can build"
    )
    add_settings(parser, "pin a setting, as in vocab=128k or layers=12")
    add_json(parser)


def run(args: Namespace) -> None:
    budget = read_budget(args.budget, args.count)
    brief = brief_for(args.trainer, with_roles(load(args.like), args.role), each_once(args.set))
    print_report(_report(brief, budget, "gpt2" if args.trainer else args.like), args)


def design(
    budget: object,
    like: Source = DEFAULT,
    *,
    count: str = COUNTS[0],
    trainer: str = "",
    **pins: object,
) -> Report:
    """Shapes like `like` that fit `budget`. Any other keyword pins a setting."""
    name = "gpt2" if trainer else like if isinstance(like, str) else "SOURCE"
    return _report(brief_for(trainer, model_of(like), pins), read_budget(str(budget), count), name)


def _report(brief: Brief, budget: Budget, like: str) -> Report:
    candidates = search(brief, budget)
    if not candidates:
        raise CommandError(str(shortfall(brief, budget)))
    rows = [_as_json(candidate) for candidate in candidates]
    return Report(
        {"budget": budget.limit, "count": budget.counts, "candidates": rows},
        lambda screen: design_report.designs(brief, budget, candidates, like, screen),
    )


def _as_json(candidate: Candidate) -> dict[str, object]:
    inventory = candidate.model.inventory
    return {
        "settings": candidate.settings,
        "total": inventory.total,
        "active": inventory.active,
        "non_embedding": Budget(0, "non-embedding").spent_on(inventory),
        "roles": inventory.roles,
    }
