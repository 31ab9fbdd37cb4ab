"""The worker's entry point: a request in JSON, and its reply in JSON."""

import binascii
import json
from collections.abc import Sequence
from typing import Any

from ...errors import ModelError, Problem
from ...model.model import Model
from ...model.settings import SETTINGS, show
from ...sources.configs import from_config
from ...sources.links import STARTING_POINTS, Params, from_params, ignored_starts, to_link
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
    model, problems = resolve(wanted, dict(request["good"]), request["slid"])
    drawn = view(model, request["changed"]) | extras(model, request["extras"])
    notice = ignored_starts(wanted)
    return json.dumps({"view": drawn, "problems": _as_json(problems), "notice": notice})


def _read_config(encoded: str) -> dict[str, Any]:
    from ...sources.config_text import parse_config

    try:
        return {"link": to_link(from_config(parse_config(binascii.a2b_base64(encoded))))}
    except ModelError as error:
        return {"problems": _as_json(error.problems)}


def resolve(wanted: Params, good: Params, slid: Sequence[str]) -> tuple[Model, list[Problem]]:
    """The model that is wanted or, with the reasons why not, as much of it as is valid.

    A refused value goes back to what it was in `good`. A value in `slid` came from a slider,
    whose stops may have been for an earlier state: it moves to the nearest valid one instead.
    """
    params, fallback, movable = dict(wanted), dict(good), set(slid)
    refusals: list[Problem] = []
    while True:
        try:
            return from_params(params), refusals
        except ModelError as error:
            problems = error.problems
        moved = {p.key: str(p.fix) for p in problems if p.key in movable and p.fix is not None}
        if moved:
            params |= moved
            movable -= moved.keys()
            continue
        refusals = refusals or list(problems)
        if problems[0].key in STARTING_POINTS and fallback:
            params, fallback = fallback, {}
            continue
        # At once, so that a link with thousands of unknown keys is refused as fast as any other.
        params = {
            key: text for key, text in params.items() if key in SETTINGS or key in STARTING_POINTS
        }
        for problem in problems:
            _undo(params, fallback, problem)


def _undo(params: dict[str, str], fallback: dict[str, str], problem: Problem) -> None:
    """Take back one value. Each is restored once and dropped once at most, so `resolve` ends."""
    keys = [
        key for key in (problem.key, problem.conflicts_with) if key in params and key is not None
    ]
    if not keys:
        return
    key = next((key for key in keys if params[key] != fallback.get(key)), keys[0])
    earlier = fallback.pop(key, None)
    if earlier is None or earlier == params[key]:
        del params[key]
    else:
        params[key] = earlier


def _as_json(problems: Sequence[Problem]) -> list[dict[str, Any]]:
    return [{"key": p.key, "message": p.message, "fixes": _fixes(p)} for p in problems]


def _fixes(problem: Problem) -> list[dict[str, str]]:
    ways = ((problem.key, problem.fix), (problem.conflicts_with, problem.other_fix))
    return [
        {
            "key": key,
            "text": show(value),
            "label": f"Use {show(value)}"
            if key == problem.key
            else f"Set {SETTINGS[key].label.lower()} to {show(value)}",
        }
        for key, value in ways
        if key is not None and value is not None
    ]
