"""`paramlens design`"""

import sys
from argparse import ArgumentParser, Namespace

from ...model.editing import each_once
from ...render.arguments import SOURCE_HELP, CommandError, add_json, add_settings, print_json
from ...render.text import Screen
from ...sources.locate import load, with_roles
from ...sources.presets import DEFAULT
from . import report as design_report
from .brief import COUNTS, Brief, Budget, read_budget
from .search import Candidate, design
from .shortfall import shortfall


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
    add_settings(parser, "pin a setting, as in vocab=128k or layers=12")
    add_json(parser)


def run(args: Namespace) -> None:
    budget = read_budget(args.budget, args.count)
    brief = Brief(with_roles(load(args.like), args.role), each_once(args.set))
    candidates = design(brief, budget)
    if not candidates:
        raise CommandError(str(shortfall(brief, budget)))
    if args.json:
        rows = [_as_json(candidate) for candidate in candidates]
        print_json({"budget": budget.limit, "count": budget.counts, "candidates": rows})
    else:
        print(design_report.designs(brief, budget, candidates, args.like, Screen.of(sys.stdout)))


def _as_json(candidate: Candidate) -> dict[str, object]:
    inventory = candidate.model.inventory
    return {
        "settings": candidate.settings,
        "total": inventory.total,
        "active": inventory.active,
        "non_embedding": Budget(0, "non-embedding").spent_on(inventory),
        "roles": inventory.roles,
    }
