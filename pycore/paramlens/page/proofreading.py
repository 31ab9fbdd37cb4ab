"""What an author asked of a figure that it would pass over in silence.

In the page, options outlive the model that they were chosen for, so one that does not apply is no
error there. Written out in a post or a command, it is a mistake.
"""

from collections.abc import Collection
from typing import NoReturn

from ..architecture.editing import setting_of
from ..architecture.settings import SETTINGS
from ..errors import ModelError, Problem, closest, quote
from ..sources.pins import read_pins
from ..views.picture.layout import lay_out
from ..views.picture.scene import WIDE
from .link import Link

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
