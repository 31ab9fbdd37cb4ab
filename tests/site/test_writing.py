"""What a post can hold besides figures: ratios, formulas and code; and the feed."""

import re
from fractions import Fraction
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import feedparser
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paramlens.errors import ModelError
from paramlens_site.errors import SiteError
from paramlens_site.figures.numbers import number, ratio_text
from paramlens_site.folder.site import read_site
from paramlens_site.post_pages import post_pages, post_paths
from paramlens_site.prose import render_post
from paramlens_site.templating import Templates

from .test_site_mistakes import write


def rendered(folder, text, settings="math = true", warn=pytest.fail):
    write(folder, {"paramlens.toml": f'title = "T"\n{settings}', "posts/a.md": f"# T\n\n{text}"})
    site = read_site(folder)
    return render_post(site.posts[0], "f.js", ["index.html"], warn, site)


def formulas(html):
    return [unescape(tex) for tex in re.findall(r'<math alttext="(.*?)"', html)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("gpt2 | ffn / attention", "2.0×"),
        ("gpt2 | ffn/attention words", "twice"),
        ("gpt2 | attention / ffn words", "half"),
        ("gpt2 ffn=2611 | ffn / attention words", "1.7 times"),
        ("gpt2 | attention + ffn / embeddings times", "2.2×"),
        ("gpt2-xl / gpt2", "13×"),
        ("gpt2 tied=0 / gpt2 | total percent", "131%"),
        (r"gpt2-large / gpt2 \| layers words", "three times"),
        ("gpt2-medium / gpt2 | attention / ffn", "1.8×"),
        ("gpt2 / gpt2 qkv_bias=0", "1.0002×"),
    ],
)
def test_a_ratio(text, expected):
    assert number(text, {}, Path()) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gpt2 | ffn / head", '"head" is 0 in GPT-2 small'),
        ("gpt2 | ffn times", "two quantities or two models"),
        ("gpt2 | ffn / attention / total", "two quantities or two models"),
        ("gpt2 | ffn / attention short", "times, words or percent"),
        ("gpt2 | ffn /", "has no number"),
    ],
)
def test_a_ratio_that_cannot_be_given(text, cause):
    with pytest.raises(ModelError, match=cause):
        number(text, {}, Path())


@given(st.integers(0, 10**13), st.integers(1, 10**13))
def test_a_ratio_has_two_true_figures_and_is_one_only_for_equals(above, below):
    shown = Fraction(ratio_text(above, below, "times").removesuffix("×").replace(",", ""))
    assert abs(shown - Fraction(above, below)) <= shown / 20
    assert (shown == 1) == (above == below)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$a_1 * b_2 * c$ and $a<b$ or $c>d$", ["a_1 * b_2 * c", "a<b", "c>d"]),
        (r"$\{x\} \$$, 3$\times$ the $n$th", [r"\{x\} \$", r"\times", "n"]),
        ("It is $5 ($x$) or $10", ["x"]),
        ("$$\na\n> b\n=\nc\n$$\nThen $$d$$ too.", ["a > b = c", "d"]),
        ("- One\n\n    $$\n    a\n    $$\n\n> $$\n> b\n> $$", ["a", "b"]),
        ("| A |\n| - |\n| $x$ |\n\n## On $y$\n\n[$z$](/)", ["x", "y", "z"]),
        ("$N = `paramlens: gpt2 | total`$", ["N = 124,439,808"]),
        ("$$`paramlens: gpt2 | ffn / attention` \\cdot a$$", [r"2.0 \cdot a"]),
    ],
)
def test_formulas_are_found(tmp_path, text, expected):
    assert formulas(rendered(tmp_path, text).html) == expected


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and $10, or $5-$10, or US$5k/$10k.",
        "`$x$`, `$$x$$`, <code>$x$</code> and $HOME/$USER",
        "$5 for `a`, or 10`b`$",
        "```\n$x$\n$$\n```\n\n    $$\n    x\n    $$",
        '[a](https://a.example/$x$y) <https://a.example/$x$y> <a title="$x$">a</a>',
        "![$x$](https://a.example/a.png)",
        "<div>$x$</div>",
    ],
)
def test_other_dollars_stay(tmp_path, text):
    assert rendered(tmp_path, text).html == rendered(tmp_path, text, "math = false").html


def test_formulas_are_mathml_and_share_their_numbers_and_macros(tmp_path):
    prose = rendered(
        tmp_path,
        r"\$x\$ is $x^2$, by $\eqref{b}$ $\newcommand{\mine}{y}$"
        "\n\n"
        r"$$\begin{align} `paramlens: gpt2 | ffn percent` \\ \mine \label{b} \end{align}$$",
    )
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in prose.html
    assert "<mtext>46%</mtext>" in prose.html
    assert (prose.html.count("(2)"), prose.html.count('display="block"')) == (2, 1)
    assert prose.summary.startswith("$x$ is x^2, by")


def test_dollars_are_text_until_a_site_asks_for_maths(tmp_path):
    warnings = []
    prose = rendered(tmp_path, "$5 and $10\n\n$x^{$ and \\$", "", warnings.append)
    assert prose.html == "<p>$5 and $10</p>\n<p>$x^{$ and \\$</p>"
    assert ["a.md:5: If this is TeX, set math = true" in text for text in warnings] == [True]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("$a$\n\nThen\n$\\frak$ and $b$", 6, "not valid TeX"),
        ("$$\na +\n\\nothing\n$$", 5, r'Unknown command "\nothing"'),
        ("> $$\n> a +\n> \\frac{1\n> $$", 5, "closing token"),
        ("One\n\n$$\na\n\nb\n$$", 5, "no closing $$"),
        ("$$\na =\n`paramlens: gtp2`\n$$", 5, 'Did you mean "gpt2"?'),
    ],
)
def test_bad_tex_names_its_line(tmp_path, text, line, cause):
    with pytest.raises(SiteError) as caught:
        rendered(tmp_path, text)
    assert (caught.value.line, cause in caught.value.cause) == (line, True), caught.value


def test_code_gains_colours_and_keeps_its_text(tmp_path):
    code = '\nif a < b:  # "&amp;" </code>\n\n'
    html = rendered(tmp_path, f"```python\n{code}```\n\n```mermaid-ish\nif\n```").html
    assert '<code class="language-python">\n<span class="tok-k">if</span>' in html
    assert unescape(re.sub("<[^>]*>", "", html.partition("</pre>")[0])) == code
    assert html.endswith('<pre tabindex="0"><code class="language-mermaid-ish">if\n</code></pre>')


POST = """---
title: A <b> & \\x0c
date: 2025-03-14
author: Ada
---
[Older](../2024-01-02-old.md), a note[^1] and `href="x"`.\x0c

<img src='a.png' srcset="a.png 1x, ../b.png 2x"><script>alert(1)</script>

```paramlens
model: gpt2
caption: All `paramlens: gpt2 | total short`.
```

```paramlens
view: row
model: gpt2
```

[^1]: Noted.
"""


@pytest.mark.parametrize("base", ["https://ada.example/lab/", ""])
def test_the_feed(tmp_path, base):
    write(
        tmp_path,
        {
            "paramlens.toml": f'title = "T & co"\nbase_url = "{base}"',
            "posts/new/é.md": POST,
            "posts/2024-01-02-old.md": "# Old",
            "posts/about.md": "# About",
            "posts/2026-01-01-draft.md": "---\ntitle: Draft\ndraft: true\n---",
            "templates/post.html": "",
            "templates/posts.html": "",
        },
    )
    site, said = read_site(tmp_path, drafts=True), []
    files = post_pages(site, Templates(tmp_path, site=site), "f.js", post_paths(site), said.append)
    assert said == ["Left out of the feed, for want of a date: about.md"]
    feed = feedparser.parse(files["feed.xml"])
    assert (feed.version, feed.bozo, feed.feed.title) == ("atom10", False, "T & co")
    assert feed.feed.updated == "2025-03-14T12:00:00Z"
    new, old = feed.entries
    page = f"{base}posts/new/%C3%A9.html"
    assert (new.link, new.author, old.title) == (page, "Ada", "Old")
    ids = {feed.feed.id, new.id, old.id}
    assert [bool(re.match("https:|urn:uuid:", name)) for name in ids] == [True] * 3

    html = ElementTree.fromstring(files["feed.xml"]).findtext("{*}entry/{*}content")
    (picture,) = (name for name in files if name.endswith(".png"))
    for part in (
        f'href="{base}posts/2024-01-02-old.html"',
        f'href="{page}#fn:1"',
        '<code>href="x"</code>',
        f'src="{base}posts/new/a.png" srcset="{base}posts/new/a.png 1x, {base}posts/b.png 2x"',
        f'<img src="{base}{picture}" alt="Bar chart of the 124,439,808 parameters',
        f'<figcaption>All 124M. <a href="{page}">',
    ):
        assert part in html
    assert html.count("See the live figure") == 2
    assert not re.search("<(script|template|style)", html)
