"""The named models in gallery/. Each is read by its family only when it is asked for."""

import json
import pkgutil
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from ..errors import ModelError, Problem, closest, quote
from ..model import fields as f
from ..model.model import AUTO, Model
from .configs import from_config

FILES = ("openai", "google", "gemma", "eleutherai", "meta", "qwen", "mistral", "deepseek",
         "moonshot", "zai", "microsoft", "nvidia", "teaching", "others")  # fmt: skip
"""Listed, because in the browser the package is a zip file and has no folder to look in."""
site_json = pkgutil.get_data(__name__, "site.json") or b""
"""A site's default and its own presets. The generator replaces this, and the file that it ships."""
DEFAULT: str = json.loads(site_json)["default"]


class Entry(NamedTuple):
    title: str
    publisher: str
    released: str
    source: str
    config: dict[str, Any]
    note: str = ""
    """What the preset assumes, or why its total is not the number in its name."""
    settings: Mapping[str, int | str] = {}
    """Checked values that replace the config's, which need not have a key for them."""
    series: str = ""
    """The models that are shown as sizes of one another, such as "Qwen3". A site's own has none."""
    size: str = ""
    """What tells it from the rest of its series, short enough for a button: "4B", "Scout"."""


@cache
def entries() -> dict[str, Entry]:
    files = (pkgutil.get_data(__name__, f"gallery/{name}.json") or b"" for name in FILES)
    found = {name: entry for file in files for name, entry in json.loads(file).items()}
    own = json.loads(site_json)["presets"]
    # A site's own wins, so that it still builds when a later gallery takes the same name.
    taken = set(map(spelling, own))
    kept = {name: entry for name, entry in found.items() if spelling(name) not in taken}
    return {name: Entry(**entry) for name, entry in (kept | own).items()}


def presets() -> dict[str, Model]:
    return {name: preset(name) for name in entries()}


def is_preset(name: str) -> bool:
    return spelling(name) in _spellings()


def preset(name: str) -> Model:
    if is_preset(name):
        return _model(_spellings()[spelling(name)])
    meant = closest(name, entries())
    advice = (
        f"Did you mean {quote(meant)}?" if meant else "Pick a listed one, or give a config.json."
    )
    raise ModelError(Problem("model", f"There is no model {quote(name)}. {advice}", meant))


def model_of(name: str, entry: Entry) -> Model:
    model = from_config(entry.config, name, entry.title)
    blueprint = model.blueprint
    for key, value in entry.settings.items():
        blueprint.start[f.BY_NAME[key]] = blueprint.can_follow[key] if value == AUTO else value
    return Model(blueprint, name, entry.title) if entry.settings else model


@cache
def _model(name: str) -> Model:
    return model_of(name, entries()[name])


@cache
def _spellings() -> dict[str, str]:
    """A preset answers to its title too: "GPT-2 small", gpt2-small."""
    titles = {spelling(entry.title): name for name, entry in entries().items()}
    return titles | {spelling(name): name for name in entries()}


def spelling(name: str) -> str:
    """Names that differ only in case and joins are the same name."""
    return name.lower().replace("-", "").replace("_", "").replace(" ", "")
