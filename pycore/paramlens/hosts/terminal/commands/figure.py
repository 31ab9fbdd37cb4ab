"""`paramlens figure`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ....errors import quote
from ....features.registry import MAIN_VIEW
from ....render.arguments import (
    CommandError,
    add_json,
    add_source,
    assignment,
    model_from,
    print_json,
)
from ....render.svg import standalone
from ...page.images import WITH_AN_IMAGE, draw, theme_of
from ...page.link import Link
from ...page.validate_options import validate_options

LONGEST_PATH = 200


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    add_json(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help="an .svg or a .png")
    parser.add_argument(
        "--view", choices=WITH_AN_IMAGE, default=MAIN_VIEW, help=f"default: {MAIN_VIEW}"
    )
    parser.add_argument("--theme", choices=("light", "dark"), default="light")
    parser.add_argument(
        "--option",
        action="append",
        type=assignment,
        default=[],
        metavar="KEY=VALUE",
        help="an option of the view, as in its link: key=width for a sweep; repeatable",
    )


def run(args: Namespace) -> None:
    out = Path(args.out).expanduser()
    if out.suffix.lower() not in (".svg", ".png"):
        raise CommandError(f"--out must end in .svg or .png, not {quote(out.name)}.")
    prefix = f"{args.view}."
    options = {prefix + key.removeprefix(prefix): text for key, text in args.option}
    link = Link(model_from(args), args.view, args.theme, "", options)
    validate_options(link, options)
    drawing = draw(link)
    svg = standalone(drawing, theme_of(link))
    _write(out, svg.encode() if out.suffix.lower() == ".svg" else _png(svg))
    if args.json:
        print_json({"file": str(out), "title": drawing.title, "alt": drawing.alt})
    else:
        print(f"Wrote {out}\nAlt text: {drawing.alt}")


def _png(svg: str) -> bytes:
    from paramlens_site.raster import png_of

    return png_of(svg)


def _write(out: Path, content: bytes) -> None:
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(content)
    except (OSError, ValueError) as error:
        cause = (getattr(error, "strerror", None) or str(error)).lower()
        raise CommandError(f"Cannot write {quote(str(out), LONGEST_PATH)}: {cause}.") from None
