"""`paramlens link`"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path

from ....features.count.result import model_of
from ....features.registry import MAIN_VIEW, VIEWS
from ....model.model import Model
from ....render.arguments import add_source, assignment, model_from
from ....sources.links import format_link
from ....sources.locate import Source
from ...page.link import Link
from ...page.validate_options import validate_options

BUILT = Path("dist/index.html")
BESIDE_IT = ("paramlens.html", "embed.html")
SERVED = "http://localhost:8000/"
"""Where `paramlens serve` puts the visualiser."""


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument(
        "--base-url",
        metavar="URL",
        help=f"the page's address (default: {BUILT} if it is here, or else {SERVED})",
    )
    parser.add_argument("--view", choices=VIEWS, default=MAIN_VIEW, help=f"default: {MAIN_VIEW}")
    add_options(parser)


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--option",
        action="append",
        type=assignment,
        default=[],
        metavar="KEY=VALUE",
        help="an option of the view, as in its link: key=width for a sweep; repeatable",
    )


def run(args: Namespace) -> None:
    address = _address(model_from(args), args.base_url, args.view, dict(args.option))
    print(address)
    if not args.base_url and address.startswith(SERVED) and sys.stderr.isatty():
        print("Run paramlens serve to open it, or give a site's --base-url.", file=sys.stderr)


class Address(str):
    """A link, which can be clicked in a notebook."""

    def _repr_html_(self) -> str:
        from ....render.markup import el

        return el("a", "Open in Paramlens", href=str(self), target="_blank")


def link(
    source: Source,
    base_url: str | None = None,
    *,
    view: str = MAIN_VIEW,
    options: Mapping[str, object] | None = None,
    **settings: object,
) -> Address:
    """The link that opens this model in the page. It holds names and shapes, never a weight."""
    return Address(_address(model_of(source, **settings), base_url, view, options or {}))


def checked_link(model: Model, view: str, theme: str, options: Mapping[str, object]) -> Link:
    own = {f"{view}.{key.removeprefix(f'{view}.')}": str(text) for key, text in options.items()}
    checked = Link.of({"view": view, "theme": theme})._replace(model=model, view_options=own)
    validate_options(checked, own)
    return checked


def _address(model: Model, base_url: str | None, view: str, options: Mapping[str, object]) -> str:
    if base_url is None:
        is_built = BUILT.is_file() and any(BUILT.with_name(name).is_file() for name in BESIDE_IT)
        base_url = BUILT.resolve().as_uri() if is_built else SERVED
    fragment = format_link(checked_link(model, view, "auto", options).subject())
    return f"{base_url.partition('#')[0]}#{fragment}"
