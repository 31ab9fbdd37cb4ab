"""What the build draws ahead of a figure's controls is what the engine would draw."""

import base64
import gzip
import json
import re

import markdown
import pytest

import paramlens
from paramlens.hosts.page.engine import answer
from paramlens.hosts.page.link import MAIN_FIELDS, Link
from paramlens.sources.links import is_option, parse_link
from paramlens_site.figures.stops import figure_stops
from paramlens_site.prerender import slider_script


def unpacked(packed):
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def stops_of(link):
    stops = figure_stops(Link.of(parse_link(link)))
    return unpacked(stops.packed), stops.needs_engine


def engine(kind, params, **request):
    wanted = [(key, text) for key, text in params.items() if not is_option(key)]
    blank = {"good": [], "slid": [], "changed": [], "extras": []}
    return json.loads(answer(json.dumps({"kind": kind, "wanted": wanted, **blank, **request})))


@pytest.mark.parametrize(
    ("link", "needs_engine"),
    [
        ("model=gpt2&vocab=30001&controls=vocab", False),
        ("model=gpt2&layers=3&controls=sizes,switches", False),
        ("model=llama-3-8b&controls=positions,tied", False),
        ("model=gpt2&view=tally&tally.key=heads&tally.values=1,4", False),
        ("model=gpt2&controls=layers,heads", True),
        # 128 heads do not divide GPT-2 XL's width.
        ("model=gpt2&heads=128&controls=sizes", True),
        ("model=gpt2&view=costs", True),
    ],
)
def test_every_stop_is_the_engines_answer(link, needs_engine):
    stops, needs = stops_of(link)
    assert needs == needs_engine
    assert len(stops["views"]) + len(stops["panels"]) > 1
    for spelling, index in stops["links"].items():
        reply, stop = engine("view", parse_link(spelling)), stops["views"][index]
        assert reply["problems"] == []
        assert (stop["link"], stop["total"]) == (reply["view"]["link"], reply["view"]["total"])
        assert stop["slots"].items() <= reply["view"]["slots"].items()
    for state, panels in stops["panels"].items():
        params = parse_link(state)
        for narrow in (False, True):
            asked = {"name": params["view"], "options": list(params.items()), "narrow": narrow}
            assert panels[-narrow] == engine("panel", params, **asked)["panel"]


def test_each_first_move_of_several_sliders_is_drawn():
    stops, _ = stops_of("model=gpt2&tied=0&controls=layers,heads")
    start = stops["views"][stops["links"]["model=gpt2&tied=0"]]
    for key in ("layers", "heads"):
        for text in start["fields"][key]["stops"].split():
            stop = stops["views"][stops["links"][f"{key}={text}&model=gpt2&tied=0"]]
            assert int(stop["total"]) == paramlens.count("gpt2", tied=0, **{key: text}).total


def test_the_main_sliders_say_what_they_added_to_the_default_model():
    stops = unpacked(re.search(r'"(.*)"', slider_script())[1])
    fields = engine("view", {"model": "gpt2"})["view"]["fields"]
    keys = [key for key in MAIN_FIELDS if key in fields]
    assert len(keys) == 6
    for key in keys:
        for text in fields[key]["stops"].split()[::8]:
            params = dict(sorted({"model": "gpt2", key: text}.items()))
            stop = stops["views"][stops["links"]["&".join(map("=".join, params.items()))]]
            reply = engine("view", params, good=[("model", "gpt2")], changed=[key])
            assert stop == reply["view"] | {"since": "model=gpt2"}


def test_a_still_figure_carries_no_stops():
    still = markdown.markdown("```paramlens gpt2\n```", extensions=["paramlens"])
    assert "124,439,808" in still
    assert "<i hidden" not in still
