"""A site of someone's own, from its folder to its pages."""

import re
import shutil
import struct
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urljoin
from xml.etree import ElementTree

import feedparser
import pytest
from PIL import Image

from paramlens import count
from paramlens.render.palette import PALETTE
from paramlens.sources.links import from_params
from paramlens.sources.presets import entries, is_preset
from paramlens_site.build import build_site
from paramlens_site.errors import BuildError, SiteError
from paramlens_site.folder.site import read_site
from paramlens_site.site_presets import using_presets
from scripts.serving import files_in

FORMAT_1 = Path(__file__).with_name("format_1")
BASE = "https://ada.example/lab/"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    build_site(out, folder=FORMAT_1)
    return out


@pytest.fixture(scope="module")
def built(out):
    return {name: raw.decode(errors="replace") for name, raw in files_in(out, "").items()}


def meta(page, name):
    return unescape(re.search(rf'<meta \w+="{name}" content="(.*?)">', page)[1])


def test_a_format_1_folder_still_means_the_same(built):
    assert 'data-total="163009536"' in built["index.html"]
    assert 'data-total="163009536"' in built["embed.html"]
    assert "Small Llama: 26,874,368 parameters" in built["models/llama-0.1b.html"]
    first = built["posts/first.html"]
    assert "<title>First: a count · Ada’s &lt;lab&gt; &amp; notes</title>" in first
    assert "<footer>First: a count|2025-03-14|sunny|../posts/first.html|2</footer>" in first
    assert meta(first, "description") == "My model has 163,009,536 parameters."
    assert meta(first, "og:image") == BASE + "posts/dot.svg"
    assert meta(built["index.html"], "motto") == "Count twice."
    assert built["CNAME"].strip() == "ada.example"
    listed = re.findall(r'<h2><a href="(.*?)">(.*?)<', built["posts/index.html"])
    assert listed == [
        ("../posts/notes/2025-04-02-second%20post.html", "The second"),
        ("../posts/first.html", "First: a count"),
    ]
    assert "posts/unfinished.html" not in built
    assert "Unfinished" in [post.title for post in read_site(FORMAT_1, drafts=True).posts]


def test_each_masthead_has_the_title_and_leads_to_the_posts(built):
    for name in ("index.html", "posts/first.html", "models/gpt2.html", "404.html"):
        masthead = re.search(r"(?s)<header.*?</header>", built[name])[0]
        assert "<b>Ada’s &lt;lab&gt; &amp; notes</b>" in masthead
        assert 'posts/index.html">Posts</a>' in masthead


def test_every_link_leads_to_a_file_of_the_site(built):
    check_links(built)


def check_links(built):
    for name in (name for name in built if name.endswith(".html") and name != "paramlens.html"):
        markup = re.sub(r"(?s)(<script[^>]*>).*?</script>", r"\1", built[name])
        for link in re.findall(r' (?:href|src)="([^"]*)"', markup):
            address = urljoin(BASE + name, unescape(link)).partition("#")[0]
            if address.startswith(BASE) or not re.match(r"\w+:", unescape(link)):
                path = unquote(address.removeprefix(BASE))
                assert path in built or f"{path}index.html" in built, (name, link)
        assert "<GPT>" not in markup
        assert "<lab>" not in markup


def test_each_model_has_a_page_a_preview_and_a_place_in_the_sitemap(out, built):
    urls = {url[0].text for url in ElementTree.fromstring(built["sitemap.xml"])}
    assert {BASE, BASE + "posts/", BASE + "posts/notes/2025-04-02-second%20post.html"} <= urls
    for name, entry in entries().items():
        page = built[f"models/{name}.html"]
        assert f"{BASE}models/{name}.html" in urls
        assert meta(page, "og:title") == f"{entry.title}: {count(name).total:,} parameters"
        assert entry.title in meta(page, "description")
        assert meta(page, "og:image") == f"{BASE}models/{name}.png"
        size = struct.unpack(">II", (out / f"models/{name}.png").read_bytes()[16:24])
        assert size == (1200, 630)
    assert 'href="/lab/index.html"' in built["404.html"]


def test_the_models_pages_are_small_and_their_previews_keep_each_colour(out, built):
    sizes = [file.stat().st_size for file in (out / "models").iterdir()]
    assert sum(sizes) / len(entries()) < 32_000
    worker = built["service-worker.js"]
    sheets = set(re.findall(r'"\.\./(assets/[^"]*\.css)"', built["models/gpt2.html"]))
    assert [f'"{sheet}":"sha256-' in worker for sheet in sheets] == [True, True]
    # Its towers are under 1% of the bar.
    with Image.open(out / "models/llama-4-scout.png") as image:
        colours = {f"#{bytes(rgb).hex()}" for _, rgb in image.convert("RGB").getcolors()}
    parts = ("embeddings", "attention", "ffn", "head", "towers")
    assert {PALETTE[part].light for part in parts} <= colours


def test_pages_lead_to_a_feed_of_the_published_posts(built):
    for name, root in (("index.html", ""), ("posts/first.html", "../")):
        assert re.search(rf'<link rel="alternate"[^>]* href="{root}feed.xml">', built[name])
    feed = feedparser.parse(built["feed.xml"])
    assert [entry.title for entry in feed.entries] == ["The second", "First: a count"]
    (picture,) = re.findall(r'src="[^"]*/(assets/[^"]*)"', feed.entries[1].content[0].value)
    assert picture in built


def test_own_presets_are_gone_after_the_build(out):
    assert not is_preset("scratch-gpt")
    assert from_params({}).name == "gpt2"


def test_an_own_config_is_published_without_the_authors_paths():
    assert "private-run" not in str(read_site(FORMAT_1).presets)


def test_a_copy_gives_the_same_bytes_and_a_mistake_changes_none(out, tmp_path):
    site = shutil.copytree(FORMAT_1, tmp_path / "elsewhere")
    build_site(site / "dist", folder=site)
    assert files_in(site / "dist", "") == files_in(out, "")
    (site / "posts/z.md").write_text("# Z\n\n```paramlens\nmodel: gpt2\nheads: 7\n```\n")
    with pytest.raises(SiteError, match=r"z\.md:5: The heads \(7\) must divide"):
        build_site(site / "dist", folder=site)
    assert files_in(site / "dist", "") == files_in(out, "")
    for own in (site, site / "static/out"):
        with pytest.raises(BuildError, match="holds the site's own files"):
            build_site(own, folder=site)


def test_an_own_preset_wins_over_a_later_gallerys_of_the_same_name(tmp_path):
    (tmp_path / "paramlens.toml").write_text(
        'title = "T"\n[presets.llama3-8b]\nlike = "llama-3-8b"\nreleased = "2025-01"\nlayers = 1\n'
        '[presets.wider]\nlike = "llama3-8b"\nreleased = "2025-01"\nffn = 1000'
    )
    expected = count("llama-3-8b", layers=1).total, count("llama-3-8b", layers=1, ffn=1000).total
    with using_presets(read_site(tmp_path).presets):
        assert (count("llama-3-8b").total, count("wider").total) == expected
        assert "llama-3-8b" not in entries()
