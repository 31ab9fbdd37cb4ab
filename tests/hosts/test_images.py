import json
import re
import struct
from xml.etree import ElementTree

import pytest

from paramlens import ModelError
from paramlens.features.count.image import bar_drawing
from paramlens.hosts.page.images import WITH_AN_IMAGE, social_svg, svg_of
from paramlens.hosts.page.link import Link
from paramlens.hosts.page.share import share
from paramlens.render import svg as image
from paramlens.sources.config_text import from_text
from paramlens.sources.links import format_link, to_params
from paramlens.sources.presets import presets

from .test_terminal import run

SVG = "{http://www.w3.org/2000/svg}"


def words_in(svg):
    return " ".join(text.text or "" for text in ElementTree.fromstring(svg).iter(f"{SVG}text"))


@pytest.mark.parametrize("view", WITH_AN_IMAGE)
def test_an_image_has_a_title_labels_and_the_convention(view):
    svg = svg_of({"model": "gpt2", "tied": "0", "view": view})
    assert ElementTree.fromstring(svg).findtext(f"{SVG}title") in words_in(svg)
    assert re.search("mbedding|Token table", words_in(svg))
    assert image.CONVENTION in words_in(svg)
    assert "var(" not in svg
    assert "GPT-2" in ElementTree.fromstring(svg).findtext(f"{SVG}desc")


def test_the_bars_widths_are_shares():
    svg = ElementTree.fromstring(svg_of({"model": "gpt2", "tied": "0"}))
    widths = [float(r.get("width")) + 1 for r in svg.iter(f"{SVG}rect") if r.get("height") == "84"]
    shares = [n / 163_037_184 for n in (39_383_808, 28_348_416, 56_669_184, 38_597_376)]
    assert [width / image.WIDTH for width in widths[:4]] == pytest.approx(shares, abs=1e-4)


def test_every_presets_labels_stay_inside_the_image_and_apart():
    for model in presets().values():
        drawn = ElementTree.fromstring(f"<g>{bar_drawing(model, image.THEMES['light']).svg}</g>")
        ends = {}
        for text in drawn.iter("text"):
            x, size = float(text.get("x")), float(text.get("font-size"))
            width = image.text_width(text.text, size, "font-weight" in text.attrib)
            start = x - width if text.get("text-anchor") == "end" else x
            assert start >= ends.get(text.get("y"), 0), (model.name, text.text)
            ends[text.get("y")] = start + width
        assert max(ends.values()) <= image.WIDTH + 1, model.name


def test_markup_and_control_characters_in_a_title_stay_text():
    name = '<script>alert("x")</script> & \x00' + "W" * 200
    drawing = image.Drawing(name, name, "", 10, name)
    svg = ElementTree.fromstring(image.standalone(drawing, image.THEMES["dark"]))
    assert {element.tag for element in svg.iter()} == {
        SVG + tag for tag in ("svg", "title", "desc", "rect", "text", "g")
    }
    assert max(len(text.text) for text in svg.iter(f"{SVG}text")) < 100


def test_a_social_card_has_the_shape_of_a_link_preview():
    card = ElementTree.fromstring(social_svg(presets()["deepseek-v3"]))
    assert (card.get("width"), card.get("height")) == ("1200", "630")


def test_the_command_writes_the_pages_svg_and_a_png_of_it(tmp_path):
    options = ["--set", "tied=0", "--view", "sweep", "--option", "key=width", "--theme", "dark"]
    printed = json.loads(
        run("figure", "gpt2", *options, "--json", "--out", tmp_path / "a.svg").stdout
    )
    shared = share({"tied": "0", "view": "sweep", "sweep.key": "width", "theme": "dark"})
    assert (tmp_path / "a.svg").read_text(encoding="utf-8") == shared["svg"]
    assert printed["alt"] == shared["alt"]

    run("figure", "gpt2", *options, "--out", tmp_path / "new/a.PNG")
    size = struct.unpack(">II", (tmp_path / "new/a.PNG").read_bytes()[16:24])
    assert size == (1600, 2 * int(ElementTree.fromstring(shared["svg"]).get("height")))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--out", "a.jpg"], ".svg or .png"),
        (["--out", "a.svg", "--set", "heads=5"], "divide"),
        (["--out", "a.svg", "--view", "sweep", "--option", "ky=width"], "sweep.key?"),
    ],
)
def test_a_refused_figure_leaves_the_old_file(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.svg").write_text("mine")
    done = run("figure", "gpt2", *arguments)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr
    assert (tmp_path / "a.svg").read_text() == "mine"


def test_only_what_the_build_did_not_draw_is_saved_in_an_embed():
    assert share({"model": "llama-3-8b", "tied": "1"})["embed"] == "model=llama-3-8b&tied=1"
    custom = share({"layers": "6", "theme": "dark", "design.budget": "1B"})
    assert custom["link"] == "model=gpt2&layers=6"
    assert custom["embed"].startswith("model=gpt2&layers=6&theme=dark&saved=1.")


def test_a_links_text_is_escaped_and_its_words_are_checked():
    assert format_link({"a.b": 'x&y="<é'}) == "a.b=x%26y=%22%3C%C3%A9"
    with pytest.raises(ModelError, match='Did you mean "picture"'):
        Link.of({"view": "pictur"})


def test_an_image_names_its_model_in_plain_words():
    changes = {"tied": "0", "vocab": "256k", "layers": "1", "positions": "rotary"}
    for view in ("bar", "picture", "sweep"):
        assert (
            "GPT-2 small with an untied head, a vocabulary of 256,000, 1 layer and positions set "
            "to Rotary"
        ) in words_in(svg_of(changes | {"view": view}))


def test_someones_own_model_is_shared_under_its_name():
    own = dict(to_params(from_text(b'{"model_type": "gpt2", "n_layer": 5}')))
    unnamed, named = share(own), share(own | {"title": "Tiny Tim"})
    assert "in this GPT-2 config" in unnamed["alt"]
    assert (unnamed["filename"], named["filename"]) == ("gpt-2-config-bar", "Tiny-Tim-bar")
