"""Someone's own site: its presets in the engine, its 404 page, and `paramlens serve`."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.site.test_site_folder import FORMAT_1

from .visitor import Visitor


@contextmanager
def previewing(folder, temporary):
    command = [sys.executable, "-m", "paramlens", "serve", folder, "--port", "0"]
    environment = {**os.environ, "TMPDIR": str(temporary), "PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, encoding="utf-8", env=environment
    ) as run:
        try:
            address = next(line.split()[1] for line in run.stdout if line.startswith("Open "))
            yield address, run.stdout
        finally:
            run.terminate()
            run.communicate()


def status_of(address, path, **headers):
    connection = HTTPConnection(urlsplit(address).netloc)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        return response.status


@pytest.mark.full
def test_a_preview_shows_a_mistake_recovers_and_counts_own_presets(page, tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "my site")
    (tmp_path / "temporary").mkdir()
    post = folder / "posts/first.md"
    text = post.read_text()
    post.write_text(text.replace("model: scratch-gpt", "model: scratch"))
    with previewing(folder, tmp_path / "temporary") as (address, said):
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", address)
        page.goto(address + "posts/first.html")
        expect(page.locator("[data-mistake]")).to_contain_text("first.md:12: There is no model")
        post.write_text(text.replace("Untied.", "Mended."))
        expect(page.locator("figcaption")).to_have_text("Mended.")
        rebuilt = next(line for line in said if line.startswith("Rebuilt"))
        assert rebuilt == f"Rebuilt {address}posts/first.html\n"
        expect(page.locator("[data-mistake]")).to_have_count(0)
        page.locator("figure [data-setting=tied]").click()
        expect(page.locator("figure")).to_contain_text("124,412,160")

        visitor = Visitor(page, address)
        visitor.open()
        visitor.sees_total(163_009_536)
        visitor.field("layers").fill("0")
        visitor.sees("gpt2", tied=0, qkv_bias=0, layers=0)
        visitor.choose("Small Llama")
        visitor.sees_total(26_874_368)
        expect(page.locator("h1")).to_contain_text("Small Llama’s")

        assert status_of(address, "/posts/unfinished.html") == 200
        assert status_of(address, "/posts") == 302
        (tmp_path / "temporary/beside.txt").write_text("not of the site")
        assert status_of(address, "/%2e%2e/beside.txt") == 404
        assert status_of(address, "/", Host="another.example") == 403
    assert [path.name for path in (tmp_path / "temporary").glob("paramlens-*")] == []


def test_the_404_page_finds_its_way_home_without_a_base_address(page, site, dist):
    lost = site + "no/such/page"
    page.route(lost, lambda route: route.fulfill(status=404, path=dist / "404.html"))
    page.route(site + "embed.html", lambda route: route.fulfill(body=""))
    page.goto(lost)
    models = page.get_by_role("link", name="the list of models")
    expect(models).to_have_attribute("href", site + "models/index.html")
    models.click()
    page.get_by_role("link", name="GPT-2 XL").click()
    expect(page.locator("figure")).to_contain_text("1,557,611,200")
