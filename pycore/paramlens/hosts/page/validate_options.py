"""Checks the link keys that an author wrote in a post or a command.

In the page, options outlive the model that they were chosen for, so one that does not apply is
ignored. Written out by hand, it is a mistake.
"""

from collections.abc import Collection, Iterator

from ...errors import ModelError, Problem, closest, quote
from ...features.registry import VIEWS
from ...model.editing import setting_of
from ...model.settings import SETTINGS
from ...render.controls import series_of
from ...sources.links import STARTING_POINTS
from .link import Link


def validate_options(link: Link, written: Collection[str]) -> None:
    """Raises ModelError, with the key at fault, for the first mistake among the keys `written`."""
    for key in written:
        try:
            _check(link, key)
        except ModelError as error:
            raise ModelError(Problem(key, error.problems[0].message)) from None


def unused_options(link: Link, written: Collection[str]) -> Iterator[tuple[str, str]]:
    """The keys that are valid but do nothing in this figure, each with a sentence."""
    for key in written:
        if reason := _why_unused(link, key, written):
            yield key, f"{key} has no effect: {reason}."


def _check(link: Link, key: str) -> None:
    feature = VIEWS[link.view]
    known = [f"{link.view}.{option}" for option in feature.options]
    if "." in key and key not in known:
        meant = closest(key, known)
        advice = f" Did you mean {meant}?" if meant else ""
        message = f"{quote(key)} is not an option of the view {link.view}.{advice}"
        raise ModelError(Problem(key, message))
    if key == "controls":
        for word in link.controls.split(","):
            if word in SETTINGS:
                setting_of(link.model, word)
    check = feature.checks.get(key.partition(".")[2])
    if check and (text := link.view_options.get(key, "").strip()):
        check(link.model, text)


def _why_unused(link: Link, key: str, written: Collection[str]) -> str:
    feature, controls = VIEWS[link.view], link.controls.split(",")
    starts = [start for start in reversed(STARTING_POINTS) if start in written]
    if key in starts[1:]:
        return f"the model comes from {starts[0]}"
    if key == "saved":
        return "only an embed shows a saved figure"
    if key == "controls" and "sizes" in controls and not series_of(link.model.name):
        return "this model has no other sizes"
    if key == "controls" and "options" in controls and not feature.options:
        return f"the {link.view} has no options"
    is_blank = "." in key and key not in link.view_options
    if feature.why_unused and not is_blank:
        return feature.why_unused(link.model, link.options(), key, written)
    return ""
