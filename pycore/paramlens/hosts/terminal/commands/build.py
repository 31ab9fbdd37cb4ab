"""`paramlens build`"""

import signal
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from paramlens_site.build import build_site
from paramlens_site.errors import BuildError
from paramlens_site.folder.site import SETTINGS_FILE, site_folder

from ....render.arguments import CommandError


def add_arguments(parser: ArgumentParser) -> None:
    add_site(parser)
    parser.add_argument("--out", metavar="DIR", help="where (default: dist, in SITE if given)")
    parser.add_argument(
        "--base-url",
        default="",
        metavar="URL",
        help="where it will be hosted, for the sitemap and link previews",
    )
    parser.add_argument("--drafts", action="store_true", help="include posts marked as drafts")


def add_site(parser: ArgumentParser) -> None:
    parser.add_argument(
        "site",
        nargs="?",
        type=Path,
        metavar="SITE",
        help="a site's folder (default: the visualiser)",
    )


def step(text: str) -> None:
    print(f"· {text}", flush=True)


def run(args: Namespace) -> None:
    if not args.site and Path(SETTINGS_FILE).is_file():
        step("This is the visualiser alone. For the site in this folder, give . as SITE.")
    # As an exception, so that unfinished files are removed on the way out.
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        folder = site_folder(args.site) if args.site else None
        out = Path(args.out or (folder or Path()) / "dist")
        site = build_site(out, step, folder=folder, base_url=args.base_url, drafts=args.drafts)
    except BuildError as error:
        raise CommandError(str(error)) from None
    finally:
        signal.signal(signal.SIGTERM, before)
    if not site.base_url:
        step("Search engines and link previews need full addresses: give --base-url to publish.")
    print(f"Done. Open {(out / 'index.html').absolute()}")
