"""Figures in a real MkDocs build."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

import paramlens
from scripts.serving import files_in, serving

POST = """---
title: A post
---
GPT-2 has `paramlens: gpt2 | total short`.

```paramlens
model: gpt2
controls: sizes, tied, vocab
```

```paramlens
model: llama-3-8b
view: picture
```
"""


def mkdocs_build(folder, post):
    (folder / "docs/posts").mkdir(parents=True)
    (folder / "docs/posts/one.md").write_text(post)
    (folder / "mkdocs.yml").write_text(
        "site_name: Notes\ntheme: {name: mkdocs, highlightjs: false}\n"
        "plugins: [search, paramlens]\n"
    )
    command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.usefixtures("dist")
@pytest.mark.full
def test_figures_come_alive_on_touch_and_share_one_engine(page, tmp_path):
    done = mkdocs_build(tmp_path, POST)
    assert done.returncode == 0, done.stderr
    with serving(files_in(tmp_path / "site", "/notes/")) as server:
        page.goto(f"{server.address}/notes/posts/one/index.html", wait_until="networkidle")
        expect(page.locator(".paramlens-number")).to_have_text("124M")
        bar, picture = page.locator("figure.paramlens").all()
        expect(bar.locator(".total strong")).to_have_text("124,439,808")
        assert not [path for path, _ in server.sent if "wasm" in path]

        bar.get_by_label("Weight tying").click()
        expect(bar.locator(".total strong")).to_have_text("163,037,184")
        bar.get_by_role("slider").press("End")
        expect(bar.locator(".total strong")).to_have_text("1,621,842,432")
        picture.get_by_label("Weight tying").click()
        expect(picture.locator(".total strong")).to_have_text("7,504,924,672")
        expect(picture.locator("[data-panel]")).to_have_attribute("aria-busy", "false")
        bar.get_by_label("XL").click()
        xl = paramlens.count("gpt2-xl", tied=0, vocab=1_000_000).total
        expect(bar.locator(".total strong")).to_have_text(f"{xl:,}")
        expect(bar.get_by_label("XL")).to_be_checked()
        expect(picture.locator(".total strong")).to_have_text("7,504,924,672")
        bar.get_by_role("button", name="Reset").click()
        expect(bar.get_by_label("Weight tying")).to_be_checked()
        expect(bar.locator(".total strong")).to_have_text("124,439,808")
        assert len([path for path, _ in server.sent if "wasm" in path]) == 1
        assert len([worker for worker in page.workers if worker.url.startswith("blob:")]) == 1


@pytest.mark.usefixtures("dist")
def test_a_mistake_names_the_file_and_line(tmp_path):
    done = mkdocs_build(tmp_path, POST.replace("llama-3-8b", "lama-3-8b"))
    assert done.returncode
    assert 'posts/one.md:12: There is no model "lama-3-8b"' in done.stderr
    assert "Traceback" not in done.stderr
