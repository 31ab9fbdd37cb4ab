"""A figure fills its frame in someone else's page, with or without resize.js."""

from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from paramlens.hosts.page.share import share
from paramlens.hosts.page.snippet import ANY_SITE, snippet
from paramlens.sources.links import parse_link
from scripts.serving import serving

from .visitor import Visitor

LIGHT, DARK = "rgb(253, 252, 249)", "rgb(21, 22, 26)"
WIDTHS = (320, 375, 480, 630, 660, 800)
SLACK = """async () => {
  // A picture glides to its new shape, and the frame is fitted again at every step.
  const isMoving = () => document.getAnimations().some((a) => a instanceof CSSTransition);
  do for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  while (isMoving());
  const { clientWidth, scrollWidth } = document.documentElement;
  const { height } = document.querySelector("[data-height]").getBoundingClientRect();
  return scrollWidth > clientWidth ? -1 : innerHeight - height;
}"""


def full(*values):
    return [pytest.param(value, marks=pytest.mark.full) for value in values]


def shared(link):
    return share(dict(parse_link(link)) | {"theme": "page"})["snippet"]


@contextmanager
def pasted(visitor, html, script=False, style=""):
    html = html.replace(ANY_SITE, visitor.site)
    html = html if script else html.partition("<script")[0]
    post = f'<!doctype html><meta charset=utf-8><body style="margin:0;{style}">{html}'
    with serving({"/post.html": post.encode()}) as blog:
        visitor.page.set_viewport_size({"width": 320, "height": 2000})
        visitor.page.goto(f"{blog.address}/post.html")
        embed = Visitor(visitor.page, visitor.site, visitor.page.frame_locator("iframe"))
        expect(embed.locator("[data-total]")).not_to_have_attribute("data-total", "")
        yield embed


def assert_fills(embed, widths=WIDTHS):
    for width in widths:
        embed.page.set_viewport_size({"width": width, "height": 2000})
        expect(embed.locator("html")).to_have_js_property("clientWidth", width)
        embed.locator("html").evaluate(SLACK)
        expect(embed.locator("[aria-busy=true]:visible")).to_have_count(0)
        assert 0 <= embed.locator("html").evaluate(SLACK) <= 40, width


@pytest.mark.parametrize(
    "link",
    [
        "model=gpt2",
        *full(
            "model=deepseek-v3&layers=5",
            "model=pythia-160m&controls=none",
            "view=picture",
            "view=picture&model=llama-3-8b&controls=none",
            "view=picture&picture.focus=layers.1",
            "view=sweep&sweep.key=width&model=mixtral-8x7b",
            "view=compare",
            "view=compare&compare.models=gpt2,gpt2-xl,deepseek-v3",
            "view=overview",
        ),
    ],
)
def test_the_snippet_is_filled_in_every_column_with_no_script_and_no_runtime(visitor, link):
    with pasted(visitor, shared(link)) as embed:
        assert_fills(embed)
        expect(embed.locator("html")).to_have_attribute("data-tight", "0")
        embed.sees_engine("idle")


def test_a_message_is_not_cut_off(visitor):
    with pasted(visitor, shared("model=gpt2")) as embed:
        embed.field("heads").fill("7")
        expect(embed.alert).to_be_in_viewport(ratio=1)
        assert_fills(embed, (320, 375, 800))


@pytest.mark.full
def test_a_taller_picture_is_not_cut_off(visitor):
    with pasted(visitor, shared("view=picture")) as embed:
        for layers in (24, 48):
            embed.locator("[aria-label^='Double layers']").click()
            expect(embed.locator(".picture")).to_contain_text(f"{layers} layers")
            assert_fills(embed, (320, 375, 800))


@pytest.mark.parametrize("link", full("model=gpt2&theme=page", "view=picture"))
def test_the_script_settles_at_one_height_from_any_and_tells_the_theme(visitor, page, link):
    page.emulate_media(color_scheme="dark")
    heights = set()
    for height in (200, 2000):
        html = snippet(ANY_SITE, f"embed.html#{link}", "A figure", height)
        with pasted(visitor, html.replace(" data-paramlens", ""), script=True) as embed:
            expect(embed.locator("[data-height]")).to_have_css("--stretch", "1")
            page.wait_for_function("document.querySelector('iframe').style.height")
            assert_fills(embed, (375,))
            page.wait_for_timeout(300)
            heights.add(page.locator("iframe").evaluate("(frame) => frame.offsetHeight"))
            expect(embed.locator("body")).to_have_css("background-color", LIGHT)
            page.evaluate("document.body.style.color = 'oklch(0.9 0.01 250)'")
            expect(embed.locator("body")).to_have_css("background-color", DARK)
    assert len(heights) == 1


def test_with_no_script_a_dark_reader_of_a_white_blog_gets_a_light_figure(visitor, page):
    page.emulate_media(color_scheme="dark")
    with pasted(visitor, shared("model=gpt2")) as embed:
        expect(embed.locator("body")).to_have_css("background-color", LIGHT)


@pytest.mark.full
@pytest.mark.parametrize(
    ("link", "height"),
    [
        ("model=gpt2", 683),
        ("model=llama-3-8b", 639),
        ("model=pythia-160m", 639),
        ("model=gpt-oss-20b", 851),
        ("model=gpt2&view=picture", 1516),
        ("model=gpt2&view=sweep", 1166),
        pytest.param(
            Path(__file__).with_name("released_embed.txt").read_text().strip(), 1166, id="saved"
        ),
    ],
)
def test_a_frame_as_tall_as_the_first_release_made_it_is_filled(visitor, link, height):
    """Posts hold these heights, so they never change."""
    with pasted(visitor, snippet(ANY_SITE, f"embed.html#{link}", "A figure", height)) as embed:
        assert_fills(embed, (320, 576, 800))
