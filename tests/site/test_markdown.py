import re

import markdown
import pytest

from paramlens.hosts.page.panels import PANELS, Options, draw_panel
from paramlens.sources.packed_config import pack
from paramlens.sources.presets import preset
from paramlens_site.figures.extension import FigureError, FigureExtension


def convert(text, **options):
    extensions = ["extra", "admonition", "toc", FigureExtension(**options)]
    return markdown.markdown(text, extensions=extensions)


def block(*lines):
    return "\n".join(["```paramlens", *lines, "```"])


def links(html):
    return [link.replace("&amp;", "&") for link in re.findall(r'data-live="(.*?)"', html)]


def numbers(html):
    return re.findall(r'<span class="paramlens-number">(.*?)</span>', html)


def test_blocks_are_prerendered_and_share_one_script():
    first = block("model: gpt2", "tied: false", "caption: <b> & # 1")
    text = f"# Hi\n\n{first}\n{block('layers = 6')}"
    html = convert(text, script="figures.js")
    assert links(html) == ["model=gpt2&tied=0", "model=gpt2&layers=6"]
    assert "163,037,184" in html
    assert "<figcaption>&lt;b&gt; &amp; # 1</figcaption>" in html
    assert html.count("<script") == 1
    assert "<p><figure" not in html
    assert "<script" not in convert("No figures.", script="figures.js")


def test_the_extension_answers_to_its_name():
    html = markdown.markdown("`paramlens: gpt2`", extensions=["paramlens"])
    assert numbers(html) == ["124,439,808"]


@pytest.mark.parametrize(
    ("inline", "shown"),
    [
        ("gpt2 tied=0 | total", "163,037,184"),
        ("gpt2 tied=0 | attention percent", "17%"),
        ("gpt2 tied=0 | token_embedding + head percent", "47%"),
        ("gpt2 | short", "124M"),
        ("gpt2 | non_embedding", "85,056,000"),
        ("gpt2 | setting.ffn", "3,072"),
        ("mixtral-8x7b | active words", "12.9 billion"),
        ("deepseek-v3 | rest percent", "&lt;0.001%"),
        ("mine | total", "81,912,576"),
        ("mine tied=0 | head", "38,597,376"),
    ],
)
def test_inline_numbers(inline, shown):
    html = convert(f"It is `paramlens: {inline}`.\n\n{block('name: mine', 'layers: 6')}")
    assert numbers(html) == [shown]


def test_numbers_work_in_headings_and_tables():
    html = convert("# `paramlens: gpt2 | short`\n\na | b\n--|--\n`paramlens: gpt2 \\| width` | x")
    assert numbers(html) == ["124M", "768"]


def test_quoted_syntax_stays_as_it_is():
    indented = block("model: nonsense").replace("\n", "\n    ")
    text = f"````md\n{block('model: nonsense')}\n````\n\n`` `paramlens: x` ``\n\n    {indented}"
    html = convert(text)
    assert (links(html), numbers(html), html.count("nonsense")) == ([], [], 2)


def test_a_block_may_stand_in_a_list_or_an_admonition_and_have_windows_line_ends():
    inner = block("layers: 2").replace("\n", "\r\n    ")
    html = convert(f"!!! note\r\n    {inner}\r\n\r\n1. First\r\n\r\n    {inner}\r\n")
    assert links(html) == ["model=gpt2&layers=2"] * 2


def test_a_block_takes_a_pasted_link_or_a_config(tmp_path):
    (tmp_path / "tiny.json").write_text('{"model_type": "gpt2", "n_layer": 6}')
    pasted = block(
        "link: https://a.example/#model=gpt2-xl&view=picture&design.budget=1B", "tied: 0"
    )
    assert links(convert(pasted)) == ["model=gpt2-xl&tied=0&view=picture"]
    assert "81,912,576" in convert(block("model: tiny.json"), folder=str(tmp_path))


@pytest.mark.parametrize(
    "address",
    [
        "https://a.example/lab/models/llama-3-8b.html",
        "https://a.example/models/llama-3-8b?ref=feed#tensors",
        "<https://a.example/models/llama-3-8b.png>",
        "../models/llama-3-8b.html",
        "file:///site/embed.html#theme=dark&amp;model=llama-3-8b",
        "https://a.example/models/paramlens.html#model=llama-3-8b",
        "https://a.example/?model=llama-3-8b",
        "model=llama-3-8b",
    ],
)
def test_any_address_that_names_a_model_gives_it(address):
    assert links(convert(block(f"link: {address}"))) == ["model=llama-3-8b"]


def test_a_written_model_replaces_a_links_config():
    assert links(convert(block("link: #config=1.x&tied=0", "model: gpt2"))) == ["model=gpt2&tied=0"]


@pytest.mark.parametrize(
    ("text", "around"),
    [
        ("```paramlens gpt2 tied=0\n```", "F"),
        ("~~~ paramlens: gpt2\ntied: 0\n~~~", "F"),
        (
            "> A\n> ```paramlens\n> model: gpt2\n>\n> tied: 0\n> ```\n> B",
            "<blockquote><p>A</p>F<p>B</p></blockquote>",
        ),
        ("> > ```paramlens gpt2 tied=0\n> > ```", f"{'<blockquote>' * 2}F{'</blockquote>' * 2}"),
        ("- ```paramlens gpt2\n  tied: 0\n  ```\n- B", "<ul><li>F</li><li><p>B</p></li></ul>"),
        (
            "1. A\n   ```paramlens gpt2\n   tied: 0\n   ```\n2. B",
            "<ol><li><p>A</p>F</li><li><p>B</p></li></ol>",
        ),
        (
            "> - A\n>   ```paramlens gpt2 tied=0\n>   ```",
            "<blockquote><ul><li><p>A</p>F</li></ul></blockquote>",
        ),
    ],
)
def test_a_block_stays_where_it_is_written(text, around):
    html = convert(text)
    assert links(html) == ["model=gpt2&tied=0"]
    assert re.sub("(?s)<figure.*</figure>", "F", html).replace("\n", "") == around


def test_a_figures_words_are_the_authors_and_may_hold_numbers():
    first = block("model: gpt2", "headline: My <b>", "caption: Not `paramlens: xl | short`.")
    html = convert(f"{first}\n{block('model: gpt2-xl', 'name: xl', 'headline: no')}")
    assert "<figcaption>Not 1.56B.</figcaption>" in html
    assert re.findall(r'live headless.*?">(?:<p class="headline">(.*?)</p>)?<div>', html) == [
        "My &lt;b&gt;",
        "",
    ]


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        (["tied: 0"], 1, "names no model, so it shows GPT-2 small"),
        (["link: https://a.example/lab/"], 1, "names no model"),
        ([f"link: #model=gpt2-xl&config={pack(preset('gpt2').blueprint)}"], 2, "ignore its model"),
        (["model: vit-base", "controls: sizes"], 3, "no other sizes"),
        (["model: gpt2", "controls: options"], 3, "the bar has no options"),
        (["model: gpt2", "open: Go"], 3, "there is no link"),
        (["model: gpt2", "view: design", "design.experts: 8"], 4, "no such setting"),
        (["model: gpt2", "view: export", "export.format: csv", "export.type: llama"], 5, "a type"),
        (["view: compare", "compare.column: 9"], 3, "place of a model"),
        (["view: compare", "compare.models: gpt2,gpt2-xl", "layers: 2"], 4, "lists all"),
    ],
)
def test_what_is_assumed_or_does_nothing_is_pointed_out(lines, line, cause):
    said = []
    assert links(convert(block(*lines), warn=lambda *warning: said.append(warning)))
    assert [(at, cause in text) for at, text in said] == [(line, True)]


def test_a_sites_default_model_needs_no_naming():
    html = convert(block("caption: Ours"), has_default_model=True, warn=pytest.fail)
    assert links(html) == ["model=gpt2"]


@pytest.mark.parametrize("view", [view for view, feature in PANELS.items() if feature.options])
def test_every_option_that_a_view_offers_may_be_written(view):
    drawn = draw_panel(preset("gpt2"), Options(view, {}, narrow=True))
    offered = set(re.findall(rf'data-option="{view}\.(\w+)"', "".join(drawn.values())))
    assert offered
    assert offered <= set(PANELS[view].options)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (block("model: gpt2", "layrs: 3"), 5, 'Did you mean "layers"'),
        (block("tied: 0", "model: gtp2"), 5, 'Did you mean "gpt2"'),
        (block("model: gone.json"), 4, "no such file"),
        (block("tied: 0").replace("paramlens", "paramlense"), 3, 'not "paramlense"'),
        ("`paramlens models | less`\n\n`paramlens gpt2 | total`", 5, "needs a colon"),
        (block("caption: Of what?"), 3, "names no model"),
        (block("link: https://a.example/posts/hello.html"), 4, "names no model"),
        (block("link: https://a.example/models/index.html"), 4, "names no model"),
        (block("link: https://a.example/models/lama-3-8b.html"), 4, 'mean "llama-3-8b"'),
        (block("model: gpt2").replace("lens", "lens gpt2-xl"), 4, "already given on line 3"),
        (block("model: gpt2", "caption: `paramlens: gpt2 | totl`"), 5, 'mean "total"'),
        ("> ```paramlens\n> model: gpt2\n> layrs: 2\n> ```", 5, 'mean "layers"'),
        ("> ```paramlens\n> model: gpt2\n\n```", 3, "no closing fence"),
        (block("", "gpt2"), 5, "key: value"),
        (block("tied: 0", "tied: 1"), 5, "already given on line 4"),
        (block("link: #model=gpt2&layers=2&layers=3"), 4, "is given twice"),
        (block("link: #model=gpt2&layers=+2"), 4, '"+2"'),
        ("`paramlens: gpt2 layers=2 layers=3`", 3, "is given twice"),
        (block("model: gpt2", "control: layers"), 5, "Did you mean controls?"),
        (block("view: sweep", "key: width"), 5, "Did you mean sweep.key?"),
        (block("view: pie"), 4, "view cannot be"),
        (block("sweep.key: width"), 4, "not an option of the view bar"),
        (block("view: sweep", "sweep.ky: width"), 5, "Did you mean sweep.key?"),
        (block("view: sweep", "sweep.key: experts"), 5, 'no setting "experts"'),
        (block("view: compare", "compare.models: gpt2,lama-3-8b"), 5, "lama-3-8b"),
        (block("view: picture", "picture.focus: nope"), 5, 'no part "nope"'),
        (block("model: gpt2", "controls: tied, experts"), 5, 'no setting "experts"'),
        (block("view: design", "design.budget: lots"), 5, "lots"),
        ("```paramlens\nmodel: gpt2", 3, "no closing fence"),
        ("One\n`paramlens: gpt2 | atention`", 4, 'Did you mean "attention"'),
        ("`paramlens: gpt2 | total huge`", 3, "exact, short, words, percent or times"),
        ("`paramlens: gpt2 total`", 3, "Name a model"),
    ],
)
def test_a_mistake_names_its_line_and_cause(text, line, cause):
    with pytest.raises(FigureError, match=re.escape(cause)) as refusal:
        convert(f"Text.\n\n{text}")
    assert refusal.value.line == line
