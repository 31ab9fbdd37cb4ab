"""Which of a folder's files reach the site, and under what name."""

import os
import subprocess
import sys

import pytest

from paramlens_site.errors import SiteError
from paramlens_site.folder.drafts import files_of_drafts
from paramlens_site.folder.files import copied_files
from paramlens_site.folder.site import read_site
from paramlens_site.github_pages import deployment_warnings
from paramlens_site.new_site import STARTER

from .test_site_mistakes import TITLED, TOML, write

DRAFT = "---\ntitle: T\ndraft: true\n"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems fix the encoding")


def test_a_drafts_files_stay_out_unless_something_published_uses_them(tmp_path):
    private = ["posts/cover.png", "posts/next.json", "posts/my chart.png", "static/plot.png"]
    private += ["posts/idea.csv", "posts/idea/a.png", "posts/later/a.png", "posts/raw.png"]
    public = ["posts/both.png", "posts/unnamed.pdf", "posts/old/cover.png", "posts/paper.png"]
    public += ["static/logo.png", "static/favicon.png", "static/cv.pdf", "static/raw.png"]
    draft = (
        f"{DRAFT}image: cover.png\n---\n```paramlens\nmodel: ./next.json\n```\n"
        "![](my%20chart.png) ![](/plot.png) <img src='raw.png'> ![](both.png) ![](paper.png) "
        "![](../static/logo.png) ![](/favicon.png) [](/cv.pdf)"
    )
    texts = {
        TOML: TITLED,
        "posts/idea.md": draft,
        "posts/later/index.md": DRAFT + "---\n",
        "posts/old/a.md": "# A\n![](cover.png) ![](../both.png)",
        "static/own.css": "body { background: url(posts/paper.png) }",
        "templates/head.html": "{{ root }}logo.png",
    }
    write(tmp_path, dict.fromkeys(private + public, "") | texts)
    copied = copied_files(tmp_path)
    left_out = files_of_drafts(read_site(tmp_path), copied)
    assert left_out == {name.removeprefix("static/") for name in private}
    assert not files_of_drafts(read_site(tmp_path, drafts=True), copied)


@linux_only
@pytest.mark.parametrize("name", [b"posts/caf\xe9.md", b"static/caf\xe9.png"])
def test_a_name_that_is_not_utf_8_is_refused(tmp_path, name):
    write(tmp_path, {TOML: TITLED, os.fsdecode(name): "# T"})
    with pytest.raises(SiteError, match=r"caf\\xe9\.\w+:1: .* Rename it"):
        read_site(tmp_path), copied_files(tmp_path)


@linux_only
def test_an_accented_name_is_the_same_in_an_ascii_locale(tmp_path):
    write(tmp_path, {TOML: TITLED, "posts/café.md": "# T"})
    program = """
from pathlib import Path
from paramlens_site.folder.site import read_site
from paramlens_site.output import write_site
(post,) = read_site(Path()).posts
for text in ("first", post.url):
    write_site(Path("out"), {post.path: text})
"""
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=ascii_only, check=True)
    assert (tmp_path / "out/posts/café.html").read_text() == "posts/caf%C3%A9.html"


def test_what_a_workflow_would_drop_is_pointed_out(tmp_path):
    workflow, hidden = (STARTER / "pages.yml").read_text("utf-8"), [".well-known/security.txt"]
    assert not list(deployment_warnings(tmp_path, ["CNAME", *hidden]))
    write(tmp_path, {".github/workflows/pages.yml": workflow})
    (domain,) = deployment_warnings(tmp_path, ["CNAME", *hidden])
    assert "CNAME has no effect" in domain
    write(tmp_path, {".github/workflows/pages.yml": workflow.replace("include-hidden", "")})
    (dropped,) = deployment_warnings(tmp_path, hidden)
    assert "Add include-hidden-files: true" in dropped
