"""The page's JavaScript and Python read and write links alike."""

import json
import random
from string import punctuation
from urllib.parse import quote

import pytest

from paramlens.sources.links import format_link, is_option, parse_link
from paramlens_site.bundle import STATIC
from paramlens_site.node import find_node

KEYS = ["layers", "model", "view", "views", "sweep.key", "A.b", "a.", "é", "a b", "?", ""]
PIECES = [*"a1+ &=#%,/:;@~*'!(é😀\n", "%2B", "%26", "%2c", "%E2%82%AC", "%FF", "%z"]
RUN = """
import { readFileSync } from "node:fs";
import { format, isOption, parse } from "./link.mjs";
const { links, states, keys } = JSON.parse(readFileSync("cases.json", "utf8"));
const read = links.map((link) => [...parse(link)]);
console.log(JSON.stringify([read, states.map(format), keys.map(isOption)]));
"""


def test_javascript_and_python_agree(tmp_path):
    draw = random.Random(0)
    pairs = [
        [(draw.choice(KEYS), "".join(draw.choices(PIECES, k=draw.randrange(4)))) for _ in range(3)]
        for _ in range(1000)
    ]
    # A browser escapes all but ASCII in an address.
    links = [quote("&".join(map("=".join, three)), safe=punctuation + " ") for three in pairs]
    states = [dict(three) for three in pairs]
    cases = {"links": links, "states": [list(state.items()) for state in states], "keys": KEYS}
    (tmp_path / "cases.json").write_text(json.dumps(cases))
    (tmp_path / "link.mjs").write_bytes((STATIC / "js/link.js").read_bytes())
    (tmp_path / "run.mjs").write_text(RUN)
    read, written, options = json.loads(find_node().run("run.mjs", cwd=tmp_path))

    for link, params in zip(links, read, strict=True):
        assert list(map(tuple, params)) == list(parse_link(link).items()), link
    assert written == [format_link(state) for state in states]
    assert [parse_link(link) for link in written] == states
    assert options == [is_option(key) for key in KEYS]


@pytest.mark.parametrize(
    ("link", "params"),
    [
        ("#layers=+2&vocab=50+257", {"layers": "+2", "vocab": "50 257"}),
        ("layers=2&layers=3&tied=0&tied=0", {"layers": "2&3", "tied": "0"}),
        ("view=sweep&view=costs", {"view": "costs"}),
    ],
)
def test_nothing_that_a_setting_says_is_lost(link, params):
    assert parse_link(link) == params
