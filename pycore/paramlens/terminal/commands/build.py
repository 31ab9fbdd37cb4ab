"""`paramlens build`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from paramlens_site.build import build_site
from paramlens_site.errors import BuildError

from ..arguments import CommandError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", default="dist", metavar="DIR", help="where (default: dist)")


def run(args: Namespace) -> None:
    try:
        build_site(Path(args.out), progress=lambda step: print(f"· {step}", flush=True))
    except BuildError as error:
        raise CommandError(str(error)) from None
    print(f"Done. Open {Path(args.out, 'index.html').absolute()}")
