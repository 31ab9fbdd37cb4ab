"""The states that a page can show without the engine, drawn as the engine would draw them."""

import json
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from paramlens.hosts.page.view import View, complete_view
from paramlens.model.settings import MAIN_SWITCHES
from paramlens.render.controls import SIZES
from paramlens.sources.links import Params, format_link, from_params, to_link
from paramlens.sources.presets import DEFAULT, entries, preset

from .cache import cached_bytes, code_version

NOT_IN_AN_EMBED = ("detail", "table", "credit", "conventions", "label", "sizes")
States = dict[str, Any]


def page_states() -> States:
    """What every page holds: the four sizes with each position of the switches."""
    return _states(params for name in (None, *SIZES) for params in spellings(name))


def figures_only(states: States) -> States:
    def trimmed(view: View) -> View:
        slots = {name: html for name, html in view["slots"].items() if name not in NOT_IN_AN_EMBED}
        return {key: value for key, value in view.items() if key != "tensors"} | {"slots": slots}

    return states | {"views": [trimmed(view) for view in states["views"]]}


def gallery_states() -> dict[str, States]:
    """Each other preset's, loaded if it is picked before the engine is ready."""
    return {name: _preset_states(name) for name in entries() if name not in SIZES}


def _preset_states(name: str) -> States:
    def draw() -> bytes:
        return json.dumps(_states(spellings(name))).encode()

    states: States = json.loads(cached_bytes(draw, "states", preset_version(name)))
    return states


def states_script(states: States) -> str:
    return f"(self.paramlensStates||=[]).push({json.dumps(states, separators=(',', ':'))})"


def preset_version(name: str) -> str:
    """All that a drawing of this preset alone depends on."""
    return json.dumps([code_version(), name, entries()[name]])


def _states(wanted: Iterable[Params]) -> States:
    """`links` leads to `views` from each way to spell a state, as its sorted parameters.

    So the page can look one up without knowing any model's defaults.
    """
    views: dict[str, View] = {}
    links: dict[str, int] = {}
    for params in wanted:
        model = from_params(params)
        link = to_link(model)
        if link not in views:
            views[link] = complete_view(model)
        links[format_link(dict(sorted(params.items())))] = list(views).index(link)
    return {"links": links, "views": list(views.values())}


def spellings(name: str | None) -> Iterator[Params]:
    keys = [key for key in MAIN_SWITCHES if key in preset(name or DEFAULT).blueprint.settings]
    for states in product((None, "0", "1"), repeat=len(keys)):
        params = {"model": name, **dict(zip(keys, states, strict=True))}
        yield {key: text for key, text in params.items() if text is not None}
