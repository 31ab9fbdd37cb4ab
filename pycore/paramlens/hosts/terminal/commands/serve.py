"""`paramlens serve`"""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from functools import partial

from paramlens_site.errors import BuildError
from paramlens_site.preview.server import FIRST_PORT, serve

from ....render.arguments import CommandError
from .build import add_site, step


def add_arguments(parser: ArgumentParser) -> None:
    add_site(parser)
    parser.add_argument(
        "--port", type=int, help=f"on this machine only (default: the first free from {FIRST_PORT})"
    )


def run(args: Namespace) -> None:
    try:
        with suppress(KeyboardInterrupt):  # That is how it is meant to end.
            serve(args.site, args.port, step, partial(print, flush=True))
    except BuildError as error:
        raise CommandError(str(error)) from None
