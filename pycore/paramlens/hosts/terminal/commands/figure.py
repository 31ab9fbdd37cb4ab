"""`paramlens figure`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from ....errors import quote
from ....features.count.result import model_of
from ....features.registry import MAIN_VIEW
from ....model.model import Model
from ....render.arguments import (
    CommandError,
    add_json,
    add_source,
    model_from,
    print_json,
)
from ....render.svg import Drawing, standalone
from ....sources.locate import Source
from ...page.images import WITH_AN_IMAGE, draw, theme_of
from .link import add_options, checked_link

LONGEST_PATH = 200


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    add_json(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help="an .svg or a .png")
    parser.add_argument(
        "--view", choices=WITH_AN_IMAGE, default=MAIN_VIEW, help=f"default: {MAIN_VIEW}"
    )
    parser.add_argument("--theme", choices=("light", "dark"), default="light")
    add_options(parser)


def run(args: Namespace) -> None:
    drawing, _ = _drawn(model_from(args), args.out, args.view, args.theme, dict(args.option))
    out = Path(args.out).expanduser()
    if args.json:
        print_json({"file": str(out), "title": drawing.title, "alt": drawing.alt})
    else:
        print(f"Wrote {out}\nAlt text: {drawing.alt}")


class Figure(str):
    """The text of an SVG, which shows itself in a notebook."""

    def _repr_svg_(self) -> str:
        return str(self)


def figure(
    source: Source,
    out: str | PathLike[str] | None = None,
    *,
    view: str = MAIN_VIEW,
    theme: str = "light",
    options: Mapping[str, object] | None = None,
    **settings: object,
) -> Figure:
    """A standalone image, which is also written to `out` if that names an .svg or a .png."""
    return Figure(_drawn(model_of(source, **settings), out, view, theme, options or {})[1])


def _drawn(
    model: Model,
    out: str | PathLike[str] | None,
    view: str,
    theme: str,
    options: Mapping[str, object],
) -> tuple[Drawing, str]:
    path = None if out is None else Path(out).expanduser()
    if path and path.suffix.lower() not in (".svg", ".png"):
        raise CommandError(f"--out must end in .svg or .png, not {quote(path.name)}.")
    link = checked_link(model, view, theme, options)
    drawing = draw(link)
    svg = standalone(drawing, theme_of(link))
    if path:
        _write(path, svg.encode() if path.suffix.lower() == ".svg" else _png(svg))
    return drawing, svg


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
