"""What an author asked of a figure that it would pass over in silence.

In the page, options outlive the model that they were chosen for, so one that does not apply is no
error there. Written out in a post or a command, it is a mistake.
"""

from collections.abc import Collection, Iterator
from typing import NoReturn

from ...errors import ModelError, Problem, closest, quote
from ...features.compare.lineup import Lineup
from ...features.design.panel import shaped_like
from ...features.picture.layout import lay_out
from ...features.picture.scene import WIDE
from ...model.editing import setting_of
from ...model.settings import SETTINGS
from ...sources.links import STARTING_POINTS
from ...sources.pins import read_pins
from .link import Link
from .live import SIZES

OPTIONS = {
    "picture": ("focus",),
    "compare": ("models", "bars", "switch", "column"),
    "overview": ("share", "by", "find"),
    "sweep": ("key", "as"),
    "design": ("budget", "count", "like", *SETTINGS),
    "costs": ("context", "batch", "precision", "cache_precision"),
    "export": ("format", "type"),
    "explain": ("number",),
}


def proofread(link: Link, written: Collection[str]) -> None:
    """Raises ModelError, with the key at fault, for the first mistake among the keys `written`."""
    for key in written:
        try:
            _check(link, key)
        except ModelError as error:
            raise ModelError(Problem(key, error.problems[0].message)) from None


def passed_over(link: Link, written: Collection[str]) -> Iterator[tuple[str, str]]:
    """The keys that are valid but do nothing in this figure, each with a sentence."""
    for key in written:
        if reason := _why_unused(link, key, written):
            yield key, f"{key} has no effect: {reason}."


def _why_unused(link: Link, key: str, written: Collection[str]) -> str:
    options, controls = link.options(), link.controls.split(",")
    starts = [start for start in reversed(STARTING_POINTS) if start in written]
    view, _, option = key.partition(".")
    if key in starts[1:]:
        return f"the model comes from {starts[0]}"
    if key == "saved":
        return "only an embed shows a saved figure"
    if key == "controls" and "sizes" in controls and link.model.name not in SIZES:
        return "sizes are only GPT-2's"
    if key == "controls" and "options" in controls and link.view == "bar":
        return "the bar has no options"
    if key in (*starts, *SETTINGS) and link.view == "compare":
        lineup = Lineup(link.model, options)
        if len(lineup.pins) > 1 and not (lineup.switch or "name" in written):
            return "" if lineup.is_pinned(link.model) else "compare.models lists all that are shown"
    if key not in link.view_options:
        return ""
    if key == "compare.models" and options.text("switch"):
        return "compare.switch shows one model, before and after"
    if key == "compare.column":
        places = range(2, len(Lineup(link.model, options).models) + 1)
        if options.text(option) not in map(str, places):
            return "it is the place of a model after the first, such as 2"
    if key == "export.type" and options.text("format", "transformers") != "transformers":
        return "only the format transformers has a type"
    if view == "design" and option in SETTINGS:
        like = shaped_like(link.model, options)
        if option not in like.blueprint.settings:
            return f"{like.family.title} has no such setting"
    return ""


def _check(link: Link, key: str) -> None:
    model, text = link.model, link.view_options.get(key, "").strip()
    known = [f"{link.view}.{option}" for option in OPTIONS.get(link.view, ())]
    if "." in key and key not in known:
        meant = closest(key, known)
        advice = f" Did you mean {meant}?" if meant else ""
        _refuse(f"{quote(key)} is not an option of the view {link.view}.{advice}")
    if key == "controls":
        for word in link.controls.split(","):
            if word in SETTINGS:
                setting_of(model, word)
    elif key in ("sweep.key", "compare.switch") and text:
        setting_of(model, text)
    elif key == "compare.models" and (problems := read_pins(text).problems):
        _refuse(problems[0])
    elif key == "picture.focus" and text and not lay_out(model, text, WIDE).focus:
        _refuse(f"This model has no part {quote(text)}. Pick one in the page, and copy its link.")


def _refuse(message: str) -> NoReturn:
    raise ModelError(Problem("", message))
