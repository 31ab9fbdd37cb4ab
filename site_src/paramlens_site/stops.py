"""Stops: states that the build draws as the engine would, for a figure to show without it."""

import base64
import json
from typing import Any

import deflate

from paramlens.hosts.page.panels import Options, draw_panel
from paramlens.hosts.page.view import View
from paramlens.model.model import Model
from paramlens.sources.links import Params, format_link, to_params

Panels = list[dict[str, str]]
"""Wide and then narrow, or one for both."""


class Stops:
    """`Drawn` in static/js/types.d.ts."""

    def __init__(self) -> None:
        self.links: dict[str, int] = {}
        """From each way to spell a state to its view, so the page need know no defaults."""
        self.views: list[View] = []
        self.panels: dict[str, Panels] = {}

    def add_view(self, view: View, *spellings: Params) -> None:
        if view not in self.views:
            self.views.append(view)
        self.links |= dict.fromkeys(map(_key, spellings), self.views.index(view))

    def add_panels(self, name: str, model: Model, options: Params, panels: Panels) -> None:
        self.panels[_key({**to_params(model), **options, "view": name})] = panels

    def as_json(self) -> dict[str, Any]:
        return {"links": self.links, "views": self.views, "panels": self.panels}

    def packed(self) -> str:
        return packed(json.dumps(self.as_json(), separators=(",", ":")).encode())

    def script(self) -> str:
        return f'(self.paramlensStops||=[]).push("{self.packed()}")'


def _key(params: Params) -> str:
    return format_link(dict(sorted(params.items())))


def both_layouts(name: str, model: Model, options: Params) -> Panels:
    wide, narrow = (draw_panel(model, Options.of(name, options, n)) for n in (False, True))
    return [wide] if wide == narrow else [wide, narrow]


def packed(content: bytes, level: int = 9) -> str:
    """Base64 of gzip, for static/js/unpack.js. Level 12 is slow, and 4% below zlib's best."""
    return base64.b64encode(deflate.gzip_compress(content, level)).decode()
