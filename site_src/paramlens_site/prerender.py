"""The stops of the visualiser and the embed: every preset's switches, and the main sliders."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import product
from pathlib import Path

from paramlens.hosts.page.link import MAIN_FIELDS
from paramlens.hosts.page.share import PRERENDERED_PANELS
from paramlens.hosts.page.view import View, complete_view, view
from paramlens.model.settings import MAIN_SWITCHES
from paramlens.render.controls import SIZES
from paramlens.sources.links import Params, from_params, to_link, to_params
from paramlens.sources.presets import DEFAULT, entries, preset

from . import stops
from .cache import cached_bytes, code_version, fingerprint
from .errors import Progress
from .runtime.core_modules import source_files
from .stops import Stops, both_layouts

NOT_IN_AN_EMBED = ("detail", "table", "credit", "conventions", "label")
FOR_EMBEDS = "figure/"
"""Where each preset's stops are again without its table, which is most of their size."""
MOST_IN_A_SCRIPT = 14_000
"""A preset's panels pack best together. Larger ones go apart, to keep an embed under 60 kB."""


def page_stops() -> tuple[Stops, Stops]:
    """What the visualiser and the embed each hold: the four sizes, with their switches."""
    whole, figures = _sizes()
    whole.views = [{k: v for k, v in drawn.items() if k != "tensors"} for drawn in whole.views]
    return whole, figures


def _sizes() -> tuple[Stops, Stops]:
    return _switched(params for name in (None, *SIZES) for params in _spellings(name))


def slider_script() -> str:
    """Every stop of the default model's main sliders, and the four sizes with their tensors."""

    def draw() -> bytes:
        start, (drawn, _) = preset(DEFAULT), _sizes()
        for key, field in view(start)["fields"].items():
            for text in field["stops"].split() if key in MAIN_FIELDS else ():
                spelling = {**to_params(start), key: text}
                model = from_params(spelling)
                moved = view(model, [key], start) | {"since": to_link(start)}
                # As it is typed too: 1024 for 1,024.
                drawn.add_view(moved, spelling, spelling | {key: text.replace(",", "")})
        return drawn.script().encode()

    return cached_bytes(draw, "sliders", preset_version(str(preset(DEFAULT).name))).decode()


def gallery_scripts(names: Iterable[str], progress: Progress) -> dict[str, str]:
    """Each preset's views and panels, by the names that static/js/prepared.js asks for."""
    announce_once = cache(partial(progress, "Drawing each model"))
    # Not the generator's other files: these take seconds to draw, and only the core changes them.
    files = (Path(file).read_bytes() for file in (__file__, stops.__file__))
    code = fingerprint(*source_files().values(), *files)
    scripts: dict[str, str] = {}
    for name in names:
        entry = entries()[name]
        sizes = [(n, e.size) for n, e in entries().items() if e.series == entry.series != ""]
        draw = partial(_preset_scripts, name, announce_once)
        scripts |= json.loads(cached_bytes(draw, "preset", code, json.dumps([name, entry, sizes])))
    return scripts


def _preset_scripts(name: str, announce: Callable[[], None]) -> bytes:
    announce()
    scripts = {}
    if name not in SIZES:
        whole, figures = _switched(_spellings(name))
        scripts = {name: whole.script(), FOR_EMBEDS + name: figures.script()}
    models = {to_link(model): model for model in map(from_params, _spellings(name))}
    for panel in PRERENDERED_PANELS:
        together, apart = Stops(), {}
        for link, model in models.items():
            drawn = apart[f"{panel}/{name}/{re.sub('[&=]', '-', link)}"] = Stops()
            drawn.add_panels(panel, model, {}, both_layouts(panel, model, {}))
            together.panels |= drawn.panels
        if len(script := together.script()) <= MOST_IN_A_SCRIPT:
            scripts[f"{panel}/{name}"] = script
        else:
            scripts |= {path: drawn.script() for path, drawn in apart.items()}
    return json.dumps(scripts).encode()


def preset_version(name: str) -> str:
    """All that a drawing of this preset alone depends on."""
    return json.dumps([code_version(), name, entries()[name]])


def _switched(spellings: Iterable[Params]) -> tuple[Stops, Stops]:
    """Whole, and with only what an embed shows."""
    views: dict[str, View] = {}
    whole, figures = Stops(), Stops()
    for params in spellings:
        model = from_params(params)
        link = to_link(model)
        if link not in views:
            views[link] = complete_view(model)
        whole.add_view(views[link], params)
        figures.add_view(_figure_only(views[link]), params)
    return whole, figures


def _figure_only(drawn: View) -> View:
    slots = {name: html for name, html in drawn["slots"].items() if name not in NOT_IN_AN_EMBED}
    return {key: value for key, value in drawn.items() if key != "tensors"} | {"slots": slots}


def _spellings(name: str | None) -> Iterator[Params]:
    keys = [key for key in MAIN_SWITCHES if key in preset(name or DEFAULT).blueprint.settings]
    for states in product((None, "0", "1"), repeat=len(keys)):
        params = {"model": name, **dict(zip(keys, states, strict=True))}
        yield {key: text for key, text in params.items() if text is not None}
