"""Embeds in someone else's page, on another origin."""

import base64
import gzip
import json
import zlib
from contextlib import contextmanager
from html import escape
from pathlib import Path

import pytest
from playwright.sync_api import expect

from paramlens.hosts.page.images import WITH_AN_IMAGE
from paramlens.hosts.page.share import PRERENDERED_PANELS, share
from scripts.serving import serving

from .visitor import Visitor

BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB", "caches"])
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError") } })"""
FORMAT_1 = (
    "1.eNqtVU2PmzAQ_SsW0t4IgXxCmkbqoe2pH4ceI61MMIlVg1N7SLpd5b93xpAAWbrtoafEbzzPb2aezbOnc2_17BU6E8"
    "pbefsjTDzfU_xJGIvrhXfxPdDAKRhHSTSZLxe4wcpfAhH6pzRYojgInilZEry2R16yneLWvt16hShB6nLrsYwDHx25AU"
    "RFkYosk-Xebr3N-9tiPabcDTtolbFZ_MB0zvp0ZwwJzIGDtMzp3laTMEpuqcPb4yhIWCGVQinXnSiFFwKw1MDrluljnX"
    "5daIkbEGt3MlkyznaVBV2wj1-_jahfKTdUdiZPt3N3XCldAVW3TisAXTJ4OgqM1Ku7dlD33NbNlwqOFTAC1uN0w-yBG2"
    "GZKxd4qgSijuGfeDEVkPezNoVlYRBOHtr0Merd9LtlwcgjUhhsGi5lsccFN5KPFE-FQqgdFY3HZ-8A6vmyaInLD0Jko1"
    "ybMzcZm84R6dRT15Kxs4QDFiRYawKfdSRSI-Qf3cIsPDl1SuSwCh_enGUGh9UsDsKYUlHWeizvGfhV5z1BndeQRMtgGs"
    "6IBasZYMnzF_mLeTCNZ1eC6SyYJxERYPEDBPU8-gxJEiTLxZWBOkAK2pkoeRKGekJ0VYu7Zg766MbftGYZRHVXx9WmMX"
    "_PrG64r1n1utFoXTy9cpNvB49G9ES0Q0Fjdy95StcUjC739bia__Xd3UyTYPbpqvNvbn9N2tDQG2U06UbYzcI9Xc4AfV"
    "3RLJj8F119GzWKnHUaSd1r1FPlXNVXNYmD6UtV7nLTA6ZB0EtOD3kuhcrcYw1SZO5X_AQMRhT98f30mEpu7_GT3vG0A8"
    "5DH78CFNnpssbaBB_NSyFnvE5guYgJvn5Ybrj7wJBpe8dOnNq87GBTP1w6GFUO7yf0MZNFl91p2XPoVRsSqN2zNFgwHj"
    "yIH7WVZJNuQAluSmS_UKdN92xXqne5XH4DSDFoXA"
)
"""GPT-2 with six layers, as it was first saved. Posts hold such links, so this never changes."""
sandboxed_or_not = pytest.mark.parametrize("sandbox", ['sandbox="allow-scripts"', ""])


@contextmanager
def post_with(visitor, links, attributes="", head=""):
    frames = "".join(
        f'<iframe {attributes} src="{visitor.site}embed.html#{escape(link)}" width=640 height=700>'
        "</iframe>"
        for link in links
    )
    visitor.page.add_init_script(BLOCK_STORAGE)
    with serving({"/post.html": f"<!doctype html>{frames}{head}".encode()}) as blog:
        visitor.page.goto(f"{blog.address}/post.html")
        frame = visitor.page.locator("iframe").nth
        yield [
            Visitor(visitor.page, visitor.site, frame(n).content_frame) for n in range(len(links))
        ]


def packed(saved):
    return "1." + base64.urlsafe_b64encode(zlib.compress(json.dumps(saved).encode())).decode()


def unpacked(link):
    return json.loads(zlib.decompress(base64.urlsafe_b64decode(link.split("saved=1.")[1] + "==")))


def test_the_link_chooses_the_view_the_theme_and_the_controls(visitor):
    visitor.open("embed.html#model=gpt2&theme=dark&controls=tied,kv_heads")
    expect(visitor.locator("body")).to_have_css("background-color", "rgb(21, 22, 26)")
    names = "(inputs) => [...new Set(inputs.map((input) => input.name))]"
    assert visitor.locator("[name]:visible").evaluate_all(names) == ["tied", "kv_heads"]
    visitor.page.emulate_media(color_scheme="dark")
    visitor.follow("model=gpt2&theme=light&view=picture&controls=none")
    expect(visitor.locator("[data-panel=picture] svg").first).to_be_visible()
    expect(visitor.locator("body")).to_have_css("background-color", "rgb(253, 252, 249)")
    expect(visitor.locator("[name]:visible, .bar:visible")).to_have_count(0)


@pytest.mark.parametrize("view", ["bar", *PRERENDERED_PANELS])
def test_a_gallery_model_and_its_switches_need_no_engine(visitor, dist, view):
    link = share({"model": "qwen3.5-397b-a17b", "view": view})["embed"]
    assert "saved" not in link
    fetched = set()
    visitor.page.on("request", lambda request: fetched.add(request.url.partition("#")[0]))
    with post_with(visitor, [link], 'sandbox="allow-scripts"') as (embed,):
        drawn = embed.locator(".bar" if view == "bar" else f"[data-panel={view}][aria-busy=false]")
        expect(drawn).to_be_visible()
        ours = [url.removeprefix(visitor.site) for url in fetched if url.startswith(visitor.site)]
        assert sum(len(gzip.compress((dist / path).read_bytes())) for path in ours) <= 60_000
        before = drawn.inner_html()
        embed.field("tied").click()
        embed.sees("qwen3.5-397b-a17b", tied=1)
        expect(drawn).not_to_have_js_property("innerHTML", before)
        embed.sees_engine("idle")


@sandboxed_or_not
def test_a_saved_figure_needs_no_engine_until_it_is_touched(visitor, sandbox):
    with post_with(visitor, [f"model=gpt2&layers=6&saved={FORMAT_1}"], sandbox) as (embed,):
        embed.sees_total(81_912_576)
        expect(embed.locator("[data-badge]")).to_have_text("Author’s saved figure")
        expect(embed.locator(".strip i").first).to_have_css("background-color", "rgb(58, 91, 199)")
        embed.sees_engine("idle")
        embed.field("tied").click()
        embed.sees("gpt2", layers=6, tied=0)
        expect(embed.locator("[data-badge]")).to_be_empty()


@pytest.mark.parametrize("place", ["hosted", "on disk"])
def test_a_saved_sweep_of_the_first_release_opens_within_the_budget(visitor, dist, place):
    link = Path(__file__).with_name("released_embed.txt").read_text().strip()
    site = visitor.site if place == "hosted" else f"{dist.as_uri()}/"
    fetched = set()
    visitor.page.on("request", lambda request: fetched.add(request.url.partition("#")[0]))
    visitor.page.goto(f"{site}embed.html#{link}")
    visitor.sees_total(81_912_576)
    expect(visitor.panel("sweep").locator("svg").first).to_be_visible()
    expect(visitor.locator("[data-badge]")).to_have_text("Author’s saved figure")
    visitor.sees_engine("idle")
    files = [dist / url.removeprefix(site) for url in fetched]
    assert sum(len(gzip.compress(file.read_bytes())) for file in files) <= 60_000


def test_without_the_sanitizer_a_saved_figure_is_counted_instead(visitor):
    visitor.page.route("**/sanitizer-*.js", lambda route: route.abort())
    forged = unpacked(share({"layers": "6"})["embed"]) | {"total": "7"}
    visitor.open(f"embed.html#model=gpt2&layers=6&saved={packed(forged)}")
    visitor.sees_total(81_912_576)


def test_every_saved_view_is_what_python_draws(visitor):
    links = [
        share({"model": "gpt-oss-20b", "layers": "5", "view": v})["embed"] for v in WITH_AN_IMAGE
    ]
    markup = """(figure) =>
      [...figure.querySelectorAll(`[data-view=bar] .bar *, .panel > * *`)].map((element) =>
      [element.localName, element.childElementCount || element.textContent,
       ...[...element.attributes].map((a) => `${a.name}=${a.value}`).sort()].join(" "))"""
    with post_with(visitor, links) as embeds:
        saved = []
        for embed in embeds:
            expect(embed.locator("html")).to_have_attribute("data-figure", "saved")
            expect(embed.locator("[aria-busy=true]:visible")).to_have_count(0)
            embed.sees_engine("idle")
            saved.append(embed.locator(".figure").evaluate(markup))
        for embed, view, before in zip(embeds, WITH_AN_IMAGE, saved, strict=True):
            embed.locator("body").dispatch_event("click")
            expect(embed.locator("html")).to_have_attribute("data-figure", "current")
            visitor.page.wait_for_timeout(200)
            expect(embed.locator("[aria-busy=true]:visible")).to_have_count(0)
            after = embed.locator(".figure").evaluate(markup)
            assert after == before, view


# Without the page's policy, which would hide a fault in the cleaning and reports what it parses.
@pytest.mark.browser_context_args(bypass_csp=True)
def test_a_forged_figure_runs_nothing_fetches_nothing_and_gives_way_on_touch(visitor):
    forged = unpacked(share({"layers": "6"})["embed"]) | {"total": "7"}
    forged["slots"]["headline"] = (
        '<img src="x" onerror="window.ran=1"><script>window.ran=1</script>'
        "<style>*{color:red}</style>"
        '<b onclick="window.ran=1" style="background:url(x.png)" data-total="1">bold</b>'
        '<a href="javascript:window.ran=1">link</a><svg><use href="x.svg#a"/><title>'
        "&lt;img src=x onerror=window.ran=1&gt;</title></svg>"
    )
    requests = []
    visitor.page.on("request", lambda request: requests.append(request.url))
    visitor.open(f"embed.html#model=gpt2&layers=6&saved={packed(forged)}")
    visitor.sees_total(7)
    assert visitor.locator("h1").inner_html() == (
        "<b>bold</b><a>link</a><svg><use></use><title>"
        "&lt;img src=x onerror=window.ran=1&gt;</title></svg>"
    )
    assert [url.rpartition("/")[2][:9] for url in requests[1:]] == ["sanitizer"]
    visitor.locator("h1 b").click()
    visitor.sees_total(81_912_576)
    assert visitor.page.evaluate("window.ran") is None


@pytest.mark.full
def test_a_saved_figure_that_does_not_fit_its_link_is_ignored(visitor):
    bomb = packed({"of": "x" * 50_000_000})
    saved = [FORMAT_1, FORMAT_1[:200], "2" + FORMAT_1[1:], packed([]), bomb]
    with post_with(visitor, [f"model=gpt2&layers=7&saved={text}" for text in saved]) as embeds:
        for embed in embeds:
            embed.sees("gpt2", layers=7)
            expect(embed.alert).to_have_count(0)


@pytest.mark.full
def test_ten_embeds_share_one_runtime_even_when_its_frame_goes(visitor):
    downloads = []
    visitor.page.route("**/wasm-*.js", lambda route: (downloads.append(1), route.continue_()))
    with post_with(visitor, [f"layers={n}" for n in range(10)]) as embeds:
        for layers, embed in enumerate(embeds):
            embed.sees("gpt2", layers=layers)
        assert len(downloads) == 1
        frames = visitor.page.main_frame.child_frames
        (owner,) = (frame for frame in frames if frame.evaluate("Boolean(self.paramlensEngine)"))
        owner.frame_element().evaluate("(frame) => frame.remove()")
        embeds[0].field("layers").fill("20")
        embeds[0].sees("gpt2", layers=20)


def test_reset_returns_to_the_authors_link_even_after_a_reload(visitor, page):
    with post_with(visitor, ["model=pythia-160m&tied=1"], 'sandbox="allow-scripts"') as (embed,):
        embed.pick("pythia-410m")
        embed.sees("pythia-410m", tied=1)
        with page.expect_event("framenavigated"):
            page.frames[1].evaluate("setTimeout(() => location.reload())")
        embed.sees("pythia-160m", tied=1)
        embed.field("tied").click()
        embed.sees("pythia-160m")
        embed.locator("footer [data-reset]").click()
        embed.sees("pythia-160m", tied=1)
        embed.sees_engine("idle")


@pytest.mark.full
def test_a_saved_figure_has_its_own_sizes_and_reset_brings_it_back(visitor):
    visitor.open("embed.html#" + share({"model": "pythia-160m", "layers": "5"})["embed"])
    visitor.sees("pythia-160m", layers=5)
    visitor.pick("pythia-410m")
    visitor.sees("pythia-410m")
    visitor.locator("footer [data-reset]").click()
    visitor.sees("pythia-160m", layers=5)


@pytest.mark.full
def test_a_picture_that_the_first_release_saved_stretches_with_upright_labels(visitor, page):
    saved = json.dumps(unpacked(share({"layers": "6", "view": "picture"})["embed"]))
    released = packed(json.loads(saved.replace(" var(--upright,)", "")))
    page.set_viewport_size({"width": 800, "height": 1516})
    visitor.open(f"embed.html#model=gpt2&layers=6&view=picture&saved={released}")
    shape = "(shape) => { const { a, d } = shape.getScreenCTM(); return d / a }"
    expect(visitor.locator(".picture svg").first).to_be_visible()
    page.wait_for_timeout(1000)  # The labels glide into place.
    assert visitor.locator(".picture svg").first.evaluate(shape) > 2
    assert visitor.locator(".picture text").first.evaluate(shape) == pytest.approx(1, abs=0.01)
