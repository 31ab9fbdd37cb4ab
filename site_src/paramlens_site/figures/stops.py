"""Where the controls of an article's figure lead, drawn ahead so that they need no engine."""

import json
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import chain
from math import prod
from typing import NamedTuple

from paramlens.errors import ModelError
from paramlens.hosts.page.link import Link
from paramlens.hosts.page.view import View, view
from paramlens.model.model import Model
from paramlens.model.settings import SETTINGS, Choice
from paramlens.render.controls import series_of
from paramlens.sources.links import (
    Params,
    format_link,
    from_params,
    is_option,
    parse_link,
    to_link,
    to_params,
)
from paramlens.sources.presets import entries

from ..cache import cached_bytes, code_version
from ..stops import Panels, Stops, both_layouts

MOST_COMBINATIONS = 128
"""If the controls lead to no more states than this, all are drawn. Otherwise, each first move."""
MOST_CHOICES = 64
"""A panel with more links, or a longer menu, is listing the gallery. That is left to the engine."""
MOST_CHARACTERS = 8_000_000
"""For one figure, before packing. Past it, the controls with the most stops are left out."""
SLOTS = ("headline", "total", "name", "notes")


class Move(NamedTuple):
    params: tuple[tuple[str, str], ...]
    replaces_model: bool = False


Controls = dict[str, list[Move]]


class FigureStops(NamedTuple):
    packed: str
    needs_engine: bool
    """Whether a reader can reach a state that is not among them."""


def figure_stops(link: Link, most_bytes: int | None = None) -> FigureStops:
    """`most_bytes` limits those of a figure that has the engine to fall back on."""

    def draw() -> bytes:
        stops = _Explorer(link).every_state() or _Explorer(link).first_moves(most_bytes)
        return json.dumps(stops).encode()

    figure = format_link(link.subject() | {"controls": link.controls, "most": str(most_bytes)})
    # A site's own presets, which any view may name.
    presets = json.dumps(entries())
    return FigureStops(*json.loads(cached_bytes(draw, "stops", code_version(), presets, figure)))


class _State(NamedTuple):
    model: Model
    options: Params

    @property
    def key(self) -> str:
        return format_link({**to_params(self.model), **dict(sorted(self.options.items()))})


class _Explorer:
    """Makes the moves that static/js/figure.js would, and draws what they lead to."""

    def __init__(self, link: Link) -> None:
        self.link, self.shown, self.stops = link, link.shown_controls(), Stops()
        self.models: dict[str, Model | None] = {}
        self.views: dict[str, View] = {}
        self.drawn: dict[str, Controls] = {}
        self.is_closed = True
        """Whether all that was drawn has no control but those that are followed here."""
        self.start = _State(link.model, link.view_options)
        self.controls = self._draw(self.start, to_params(link.model)).values()
        self.room = MOST_CHARACTERS // len(json.dumps(self.stops.as_json()))

    def every_state(self) -> FigureStops | None:
        """None unless the controls only ever lead to a few."""
        most = min(MOST_COMBINATIONS, self.room)
        if prod(map(len, self.controls)) > most:
            return None
        states = [self.start]
        for state in states:  # It grows as it is walked.
            for move in chain(*self.drawn[state.key].values()):
                after, spelling = self._after(state, move)
                if not after:
                    return None
                if after.key not in self.drawn:
                    states.append(after)
                self._draw(after, spelling)
            if len(states) > most or not self.is_closed:
                return None
        return FigureStops(self.stops.packed(), needs_engine=False)

    def first_moves(self, most_bytes: int | None) -> FigureStops:
        fitting = "" if most_bytes is None else self.stops.packed()
        for moves in sorted(self.controls, key=len):
            for move in moves if len(self.drawn) + len(moves) <= self.room else ():
                after, spelling = self._after(self.start, move)
                if after:
                    self._draw(after, spelling)
            if most_bytes is not None:
                if len(packed := self.stops.packed()) > most_bytes:
                    break
                fitting = packed
        return FigureStops(fitting or self.stops.packed(), needs_engine=True)

    def _after(self, state: _State, move: Move) -> tuple[_State | None, Params]:
        """None if it is refused, which the engine then explains."""
        spelling = {} if move.replaces_model else dict(to_params(state.model))
        options = dict(state.options)
        for key, text in move.params:
            if not is_option(key):
                spelling.pop(key, None)
                spelling[key] = text
            elif text and key.startswith(f"{self.link.view}."):
                options[key] = text
            else:
                options.pop(key, None)
        text = format_link(spelling)
        if text not in self.models:
            try:
                self.models[text] = from_params(spelling)
            except ModelError:
                self.models[text] = None
        model = self.models[text]
        return _State(model, options) if model else None, spelling

    def _draw(self, state: _State, spelling: Params) -> Controls:
        model, name, link = state.model, self.link.view, to_link(state.model)
        if link not in self.views:
            self.views[link] = self._view(model)
        self.stops.add_view(self.views[link], spelling, to_params(model))
        if state.key not in self.drawn:
            self.drawn[state.key] = dict(self._setting_controls(model, self.views[link]))
            if name != "bar":
                panels = both_layouts(name, model, state.options)
                self.stops.add_panels(name, model, state.options, panels)
                self.drawn[state.key] |= self._panel_controls(panels)
        return self.drawn[state.key]

    def _view(self, model: Model) -> View:
        drawn = view(model)
        slots = (*SLOTS, "bar") if self.link.view == "bar" else SLOTS
        return drawn | {
            "slots": {name: drawn["slots"][name] for name in slots},
            "fields": {key: field for key, field in drawn["fields"].items() if key in self.shown},
        }

    def _setting_controls(self, model: Model, drawn: View) -> Iterator[tuple[str, list[Move]]]:
        if "sizes" in self.shown and (sizes := series_of(self.link.model.name)):
            yield "model", [Move((("model", name),)) for name in sizes]
        for key, field in drawn["fields"].items():
            setting = SETTINGS[key]
            texts = (
                setting.options
                if isinstance(setting, Choice)
                else field.get("stops", "0 1").split()
            )
            yield key, [Move(((key, text),)) for text in texts]

    def _panel_controls(self, panels: Panels) -> Controls:
        reader = _ControlReader()
        for panel in panels:
            reader.feed(panel["controls"] * ("options" in self.shown) + panel.get("body", ""))
        found = {key: list(moves) for key, moves in reader.controls.items()}
        long = {key for key in reader.lists if len(found.get(key, ())) > MOST_CHOICES}
        few = {key: moves for key, moves in found.items() if key not in long}
        self.is_closed &= not (long or reader.takes_any_value)
        return few


class _ControlReader(HTMLParser):
    """Finds in a panel what static/js/panel.js and stores.js would listen to."""

    def __init__(self) -> None:
        super().__init__()
        self.controls: dict[str, dict[Move, None]] = {}
        self.takes_any_value = False
        self.lists = {"links"}
        self.menu = self.prefix = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = {name: value or "" for name, value in attrs}
        key = named.get("data-option", "")
        if tag == "select":
            self.menu, self.prefix = key, named.get("data-prefix", "")
            self.lists.add(key)
        elif tag == "option" and (named["value"] or not self.prefix):
            self._add(self.menu, self.prefix + named["value"])
        elif key and "data-value" in named:
            self._add(key, named["data-value"])
        elif key and named.get("type") == "checkbox":
            self._add(key, "0", "1")
        elif key:
            self.takes_any_value = True
        elif "data-opens" in named:
            params = parse_link(named["href"])
            move = Move(tuple(params.items()), not all(map(is_option, params)))
            self.controls.setdefault("links", {})[move] = None

    def _add(self, key: str, *texts: str) -> None:
        self.controls.setdefault(key, {}).update((Move(((key, t),)), None) for t in texts)
