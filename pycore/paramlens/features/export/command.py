"""`paramlens export`"""

import sys
from argparse import ArgumentParser, Namespace

from ...errors import Inexpressible
from ...families import PLAIN_DECODERS
from ...render.arguments import CommandError, add_source, model_from
from ...render.streams import Output
from ...sources.locate import Source
from ..count.result import model_of
from .formats import FORMATS, Ways, ways_round
from .formats import export as write
from .result import Export


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=FORMATS,
        default="transformers",
        help="what to write on standard output (default: transformers)",
    )
    parser.add_argument(
        "--type",
        metavar="TYPE",
        help=f"write the same tensors as another transformers type: {', '.join(PLAIN_DECODERS)}",
    )


def run(args: Namespace) -> None:
    model = model_from(args)
    try:
        result = write(model, args.format, args.type)
    except Inexpressible as refusal:
        advice = _advice(ways_round(model, args.format, args.type, refusal), args.format)
        raise CommandError(f"{refusal}{advice}") from None
    if isinstance(sys.stdout, Output) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # A file should not depend on the console.
    print(result.text, end="", flush=True)
    if result.usage and sys.stderr.isatty():
        print(_next_steps(result), file=sys.stderr)


def export(
    source: Source,
    format: str = "transformers",  # noqa: A002 - named after the flags
    *,
    type: str | None = None,  # noqa: A002
    **settings: object,
) -> str:
    """The text of a config to train with, or of the table."""
    return write(model_of(source, **settings), format.lower(), type).text


def _advice(ways: Ways, asked: str) -> str:
    changed = " ".join(f"--set {key}={value}" for key, value in ways.settings.items())
    same = [f"--format {name}" for name in ways.formats]
    if ways.model_type:
        same.insert(
            0, f"{'--format transformers ' * (asked != 'transformers')}--type {ways.model_type}"
        )
    advice = f" It can with {changed}." if changed else ""
    return advice + (f" For the model as it is, use {' or '.join(same)}." if same else "")


def _next_steps(result: Export) -> str:
    code = "".join(f"    {line}\n" for line in result.usage.splitlines())
    return "\n".join((f"\nSaved as {result.filename}, this builds it:\n", code, *result.notes))
