"""The worker's entry point: a request in JSON, and its reply in JSON."""

import binascii
import json
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ...errors import ModelError, Problem
from ...model.editing import edit
from ...model.model import AUTO, Model
from ...model.settings import SETTINGS, Value, show
from ...numerals import NumeralError, parse_whole
from ...sources.links import STARTING_POINTS, TITLE, Params, from_params, ignored_starts, to_link
from .view import extras, view


def answer(request_json: str) -> str:
    """See `Request` in static/js/types.d.ts."""
    request = json.loads(request_json)
    if request["kind"] == "config":
        return json.dumps(_read_config(request["base64"]))
    if request["kind"] == "open":
        from . import opening

        return json.dumps(opening.answer(request))
    wanted = dict(request["wanted"])
    if request["kind"] == "panel":
        from .panels import Options, draw_panel

        options = Options.of(request["name"], dict(request["options"]), request["narrow"])
        return json.dumps({"panel": draw_panel(from_params(wanted), options)})
    if request["kind"] == "share":
        from .share import share

        return json.dumps({"share": share(wanted)})
    if request["kind"] == "extras":
        return json.dumps(extras(from_params(wanted), request["extras"]))
    good, changed = dict(request["good"]), request["changed"]
    model, problems = resolve(wanted, good, request["slid"])
    # Not `good` itself: other settings may have moved too while the engine was starting.
    unchanged = {key: text for key, text in wanted.items() if key not in changed}
    undone = unchanged | {key: good[key] for key in changed if key in good}
    is_same_start = good and all(good.get(key) == wanted.get(key) for key in STARTING_POINTS)
    before = _earlier(tuple(undone.items())) if changed and is_same_start else None
    drawn = view(model, changed, before) | extras(model, request["extras"])
    notice = ignored_starts(wanted)
    return json.dumps(
        {"view": drawn, "problems": _as_json(problems, model, wanted), "notice": notice}
    )


@lru_cache(maxsize=1)
def _earlier(params: tuple[tuple[str, str], ...]) -> Model | None:
    """The model without the change that is under way. It is the same all through a drag."""
    try:
        return from_params(dict(params)) if params else None
    except ModelError:
        return None


def _read_config(encoded: str) -> dict[str, Any]:
    from ...sources.config_text import from_text

    try:
        return {"link": to_link(from_text(binascii.a2b_base64(encoded)))}
    except ModelError as error:
        return {
            "problems": [{"key": p.key, "message": p.message, "fixes": []} for p in error.problems]
        }


def resolve(wanted: Params, good: Params, slid: Sequence[str]) -> tuple[Model, list[Problem]]:
    """The model that is wanted or, with the reasons why not, as much of it as is valid.

    A refused value goes back to what it was in `good`. A value in `slid` came from a slider,
    whose stops may have been for an earlier state: it moves to the nearest valid one instead.
    """
    params, fallback, movable = dict(wanted), dict(good), set(slid)
    refusals: list[Problem] = []
    while True:
        try:
            model = from_params(params)
        except ModelError as error:
            problems = error.problems
        else:
            return model, [_advised(problem, model, wanted) for problem in refusals]
        moved = {p.key: str(p.fix) for p in problems if p.key in movable and p.fix is not None}
        if moved:
            params |= moved
            movable -= moved.keys()
            continue
        refusals = refusals or list(problems)
        if problems[0].key in STARTING_POINTS and fallback:
            params, fallback = fallback, {}
            continue
        refused = params
        # At once, so that a link with thousands of unknown keys is refused as fast as any other.
        params = {
            key: text
            for key, text in params.items()
            if key in SETTINGS or key in (*STARTING_POINTS, TITLE)
        }
        for problem in problems:
            _undo(params, fallback, [problem.key, problem.conflicts_with])
        if params == refused:
            # The blame fell on values that the link lacks, as when `auto` brings a rule into force.
            _undo(params, fallback, [key for key in reversed(params) if key in SETTINGS])


def _advised(problem: Problem, model: Model, wanted: Params) -> Problem:
    """With advice that starts from the value on screen, and not from the preset's."""
    text = wanted.get(problem.key)
    if text is None or "&" in text or problem.conflicts_with or problem.key not in model.changes:
        return problem
    try:
        edit(model, {problem.key: text})
    except ModelError as error:
        return error.problems[0]
    return problem


def _undo(params: dict[str, str], fallback: dict[str, str], suspects: Sequence[str | None]) -> None:
    """Take back one value. Each is restored once and dropped once at most, so `resolve` ends."""
    keys = [key for key in suspects if key and key in params]
    if not keys:
        return
    key = next((key for key in keys if params[key] != fallback.get(key)), keys[0])
    earlier = fallback.pop(key, None)
    if earlier is None or earlier == params[key]:
        del params[key]
    else:
        params[key] = earlier


def _as_json(problems: Sequence[Problem], model: Model, wanted: Params) -> list[dict[str, Any]]:
    return [
        {"key": p.key, "message": p.message, "fixes": _fixes(p, model, wanted)} for p in problems
    ]


def _fixes(problem: Problem, model: Model, wanted: Params) -> list[dict[str, str]]:
    """The ways out: keep the value and change another, take the nearest, or go back."""
    key, other = problem.key, problem.conflicts_with
    before = model.value(key) if key in model.blueprint.settings else None
    ways: list[tuple[str, Value, str]] = []
    if other is not None and problem.other_fix is not None:
        suited = _heads_for(model, wanted) if (key, other) == ("width", "heads") else None
        value, name = suited or problem.other_fix, SETTINGS[other].label.lower()
        ways.append((other, value, f"Keep it, and set {name} to {show(value)}"))
    if problem.fix is not None and problem.fix != before:
        ways.append((key, problem.fix, f"Use {show(problem.fix)}"))
    if before is not None and (ways or problem.fix is not None):
        back = AUTO if model.follows(key) else before
        ways.append((key, back, f"Back to {show(before)}"))
    return [{"key": key, "text": show(value), "label": label} for key, value, label in ways]


def _heads_for(model: Model, wanted: Params) -> int | None:
    """The number of heads that keeps their size at the wanted width, if there is one."""
    with suppress(ModelError, NumeralError, KeyError, ZeroDivisionError):
        width = parse_whole(wanted["width"])
        heads, rest = divmod(width * model.value("heads"), model.value("width"))
        return None if rest else int(edit(model, {"width": width, "heads": heads}).value("heads"))
    return None
