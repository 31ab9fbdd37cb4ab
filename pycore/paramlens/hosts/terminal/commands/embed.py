"""`paramlens embed`"""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from urllib.parse import quote as url_quote
from urllib.parse import urlsplit

from paramlens_site.errors import BuildError
from paramlens_site.figure_folder import PAGE, size_of, write_figure

from ....errors import quote
from ....features.registry import MAIN_VIEW, VIEWS
from ....render import words
from ....render.arguments import CommandError, add_json, add_source, model_from, print_json
from ....sources.links import TITLE, from_params, to_params
from ...page.images import WITH_AN_IMAGE, draw
from ...page.link import CONTROL_GROUPS, THEMES, Link
from ...page.snippet import frame_height, snippet
from ...page.validate_options import unused_options, validate_options
from .link import add_options, checked_link


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    add_json(parser)
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write")
    parser.add_argument(
        "--base-url",
        metavar="URL",
        help="the address that the folder will have, such as /figures/gpt2/ "
        "(default: its name, which suits a page beside it)",
    )
    parser.add_argument("--title", default="", help="what the figure calls the model")
    parser.add_argument("--view", choices=VIEWS, default=MAIN_VIEW, help=f"default: {MAIN_VIEW}")
    add_options(parser)
    parser.add_argument(
        "--controls",
        action="append",
        default=[],
        metavar="LIST",
        help=f"with commas: {', '.join(CONTROL_GROUPS)}, or settings such as vocab "
        "(default: the view's usual ones)",
    )
    parser.add_argument(
        "--theme",
        choices=THEMES,
        default="page",
        help="page (the default) matches the page around it, and auto the reader's system",
    )


def run(args: Namespace) -> None:
    if not args.out.strip():
        raise CommandError("--out needs the name of a folder.")
    out = Path(args.out).expanduser()
    address = _checked_address(args.base_url or url_quote(os.fsencode(out.resolve().name)))
    model = model_from(args)
    if args.title:
        model = from_params({**to_params(model), TITLE: args.title})
    link = checked_link(model, args.view, args.theme, dict(args.option))
    link = link._replace(controls=Link.of({"controls": ",".join(args.controls)}).controls)
    validate_options(link, ["controls"])
    for _, warning in unused_options(link, ["controls", *link.view_options]):
        _step(warning)
    title, height = _title(link), frame_height(link)
    try:
        files = write_figure(out, link, title, _step)
    except BuildError as error:
        raise CommandError(str(error)) from None
    # The files are the author's own, and from a disk a sandboxed frame could not load the engine.
    html = snippet(address, PAGE, title, height, sandboxed=False)
    size = size_of(files)
    if args.json:
        print_json(
            {"folder": str(out), "files": sorted(files), "bytes": size}
            | {"title": title, "height": height, "snippet": html}
        )
        return
    where = "your page" if args.base_url else "a page beside it, or give its address as --base-url"
    print(f"Wrote {out} ({size / 1e6:.2f} MB). Paste this in {where}:", file=sys.stderr, flush=True)
    print(html)


def _step(text: str) -> None:
    """Standard output holds the snippet alone, so that it can be sent to a file."""
    print(f"· {text}", file=sys.stderr, flush=True)


def _title(link: Link) -> str:
    if link.view in WITH_AN_IMAGE:
        return draw(link).title
    return f"{VIEWS[link.view].title or 'Parameters'}: {words.label(link.model)}"


def _checked_address(text: str) -> str:
    """A web address or a path in a site, ending in a slash."""
    folder = text.strip().removesuffix(PAGE)
    try:
        parts = urlsplit(folder)
        is_sound = not parts.scheme or (parts.scheme in ("http", "https") and parts.netloc)
    except ValueError:
        is_sound = False
    if not is_sound or set(folder) & set("?#\\"):
        raise CommandError(
            "--base-url is the folder's address, such as /figures/gpt2/ or "
            f"https://you.example/gpt2/, not {quote(text, 80)}."
        )
    return url_quote(folder.rstrip("/") + "/" if folder else "./", "/%@:+,=[]", errors="replace")
