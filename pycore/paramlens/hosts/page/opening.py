"""Dropped files, or a Hub model, read over several requests: static/js/opening.js fetches bytes."""

from collections.abc import Collection, Generator, Mapping
from typing import Any

from ...errors import ModelError, Problem
from ...model.model import Model
from ...sources.checkpoints.protocol import Answer, Chunk, Need, refuse, shown
from ...sources.checkpoints.reading import read
from ...sources.checkpoints.wording import in_progress
from ...sources.hub import reading as hub
from ...sources.hub.address import HUB, parse
from ...sources.hub.exchange import AT_ONCE, TIMED_OUT, Response
from ...sources.hub.failures import Caller, HubError
from ...sources.links import to_link
from ...sources.presets import entries

Json = dict[str, Any]
Steps = Generator[Json, Any, Model]
"""Yields a `Step`, and is sent the answers to it. See static/js/types.d.ts."""
ATTACHED = "/attached"
"""Where the worker leaves the bytes that come with a request."""

_under_way: dict[float, Steps] = {}
"""By its ticket. A new one takes the place of one that was cancelled, and frees its memory."""


def answer(request: Mapping[str, Any]) -> Json:
    ticket = request["ticket"]
    if "answers" not in request:
        _under_way.clear()
        steps = _hub(request["hub"]) if "hub" in request else _files(request["names"])
        _under_way[ticket] = steps
    try:
        if ticket not in _under_way:
            refuse("The reading was interrupted. Try again.")
        return {"step": _under_way[ticket].send(_answers(request))}
    except StopIteration as done:
        reply: Json = {"link": to_link(done.value)}
    except ModelError as error:
        preset = error.problems[0].fix if isinstance(error, HubError) else None
        offers = [_offer(str(preset))] if preset else []
        reply = {"problems": [{"key": "model", "message": str(error), "fixes": offers}]}
    _under_way.pop(ticket, None)
    return reply


def _answers(request: Mapping[str, Any]) -> list[Json] | None:
    if "answers" not in request:
        return None
    with open(ATTACHED, "rb") as bodies:
        return [got | {"body": bodies.read(got["length"])} for got in request["answers"]]


def _offer(preset: str) -> dict[str, str]:
    return {"key": "model", "text": preset, "label": f"Open the preset {entries()[preset].title}"}


def _files(names: Collection[str]) -> Steps:
    # A dropped folder's own name is no part of the model, as on a disk, and stays out of links.
    tops = {"".join(name.partition("/")[:2]) for name in names}
    top = tops.pop() if len(tops) == 1 and all("/" in name for name in names) else ""
    reading = read([name.removeprefix(top) for name in names])
    try:
        needs = next(reading)
        while True:
            answers: list[Answer] = []
            for done in range(0, len(needs), AT_ONCE):
                some = needs[done : done + AT_ONCE]
                doing = in_progress(needs, done + len(some))
                asked = [need._asdict() | {"name": top + need.name} for need in some]
                slices = yield {"doing": doing, "slices": asked}
                answers += map(_as_answer, some, slices)
            needs = reading.send(answers)
    except StopIteration as end:
        model: Model = end.value
        return model


def _as_answer(need: Need, got: Json) -> Answer:
    if "missing" in got:
        return None
    if "size" not in got:
        cause = "it was moved or changed, or the browser may not open it"
        return ModelError(Problem("checkpoint", f"Cannot read {shown(need.name)}: {cause}."))
    return Chunk(got["body"], got["size"])


def _hub(text: str) -> Steps:
    fetching = hub.read(parse(text), Caller(HUB, in_page=True))
    try:
        gets, doing = next(fetching)
        while True:
            answers = yield {"doing": doing, "gets": [get._asdict() for get in gets]}
            gets, doing = fetching.send([*map(_as_response, answers)])
    except StopIteration as end:
        model: Model = end.value
        return model


def _as_response(got: Json) -> Response:
    if "status" not in got:
        return Response(0, failure=TIMED_OUT if got.get("timedOut") else "")
    return Response(got["status"], got["headers"], got["body"])
