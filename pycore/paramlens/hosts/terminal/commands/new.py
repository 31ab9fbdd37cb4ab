"""`paramlens new`"""

import os
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from paramlens_site.errors import BuildError
from paramlens_site.new_site import new_site, upgrade_site

from ....render.arguments import CommandError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("site", type=Path, metavar="SITE", help="the folder to write it in")
    parser.add_argument("--title", default="", help="the site's title (default: the folder's name)")
    parser.add_argument("--base-url", default="", metavar="URL", help="where it will be hosted")
    parser.add_argument(
        "--upgrade",
        action="store_true",
        help="in an existing site, only renew the copy of Paramlens that its workflow installs",
    )


def run(args: Namespace) -> None:
    try:
        if args.upgrade:
            print(f"Wrote {upgrade_site(args.site)}")
            return
        written = new_site(args.site, args.title, args.base_url)
    except BuildError as error:
        raise CommandError(str(error)) from None
    print(*(f"· {args.site / name}" for name in written), sep="\n")
    folder = f'"{args.site}"' if os.name == "nt" else shlex.quote(str(args.site))
    print(f"Done. To see it, run: paramlens serve {folder}")
