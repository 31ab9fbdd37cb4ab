"""What the commands share: SOURCE, --set, --json, and a refusal."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

from ..errors import ModelError, Problem, quote
from ..model.editing import each_once, edit
from ..model.model import Model
from ..sources.locate import load, with_roles
from .text import Screen

if TYPE_CHECKING:
    from .report import Report

SOURCE_HELP = (
    "a preset such as gpt2; a config, a checkpoint or their folder; print(model) in a file; "
    "hf:org/name[@revision] or a Hub address; or - for a config on standard input"
)


class CommandError(ModelError):
    """A refusal that is not about one of a model's settings."""

    def __init__(self, message: str) -> None:
        super().__init__(Problem("", message))


def add_source(parser: ArgumentParser) -> None:
    """SOURCE, and --set with it."""
    parser.add_argument("source", metavar="SOURCE", help=SOURCE_HELP)
    add_settings(parser)


def add_settings(
    parser: ArgumentParser, purpose: str = "change a setting, as in vocab=256k or tied=0"
) -> None:
    parser.add_argument(
        "--set",
        action="append",
        type=assignment,
        default=[],
        metavar="KEY=VALUE",
        help=f"{purpose}; repeatable",
    )
    parser.add_argument(
        "--role",
        action="append",
        type=_role,
        default=[],
        metavar="PATTERN=ROLE",
        help="give a checkpoint's tensors a role, as in '*.sa.*=attention'; repeatable",
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write key=value, as in layers=24, not {quote(text)}")
    return key.strip(), value


def _role(text: str) -> tuple[str, str]:
    pattern, _, role = text.rpartition("=")
    if not (pattern and role):
        raise ArgumentTypeError(f"write PATTERN=ROLE, as in '*.sa.*=attention', not {quote(text)}")
    return pattern.strip(), role


def model_from(args: Namespace) -> Model:
    return edit(with_roles(load(args.source, dict(args.set)), args.role), each_once(args.set))


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2))


def print_report(report: "Report", args: Namespace) -> None:
    if args.json:
        print_json(report)
    else:
        print(report.text(Screen.of(sys.stdout)))
