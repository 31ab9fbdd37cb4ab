"""Paramlens as its users get it: in a clean environment, far from this checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from scripts import ROOT
from scripts.serving import files_in

from .visitor import Visitor

pytestmark = pytest.mark.full
SOURCES = ("pycore", "site_src", "pyproject.toml", "README.md", "LICENSE", ".gitignore")


def run(*command, cwd):
    clean = {k: v for k, v in os.environ.items() if k != "PYTHONPATH" and not k.startswith("GIT_")}
    if Path(command[0]).name == "paramlens":  # With no Node on PATH.
        clean["PATH"] = str(command[0].parent)
    done = subprocess.run(command, cwd=cwd, env=clean, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(requirement, venv):
    run(sys.executable, "-m", "venv", venv, cwd=venv.parent)
    programs = venv / ("Scripts" if os.name == "nt" else "bin")
    run(programs / "python", "-m", "pip", "install", "-q", requirement, cwd=venv.parent)
    return programs


def as_wheel(source):
    wheels = source.parent / "wheels"
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", wheels, ".", cwd=source)
    return next(wheels.iterdir())


def as_git_url(source):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for words in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "All"]):
        run("git", *words, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("packaged", [as_wheel, as_git_url])
def test_it_counts_draws_and_builds_a_site_that_boots(packaged, page, tmp_path):
    source, work = tmp_path / "source", tmp_path / "my work"
    for folder in (source, work):
        folder.mkdir()
    for name in SOURCES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    programs = install(packaged(source), tmp_path / "venv")
    source.rename(tmp_path / "gone")
    paramlens = programs / "paramlens"

    assert json.loads(run(paramlens, "count", "gpt2", "--json", cwd=work))["total"] == 124_439_808
    for name, mark in (("a.svg", b"124,439,808"), ("a.png", b"\x89PNG")):
        run(paramlens, "figure", "gpt2", "--out", name, cwd=work)
        assert mark in (work / name).read_bytes()
    notebook = "import paramlens; print(ascii(paramlens.count('gpt2')._repr_html_()))"
    assert "124,439,808" in run(programs / "python", "-c", notebook, cwd=work)
    snippet = run(paramlens, "embed", "gpt2", "--set", "layers=6", "--out", "a figure", cwd=work)
    (work / "post.html").write_text(snippet, encoding="utf-8")
    page.goto((work / "post.html").as_uri())
    figure = Visitor(page, "", page.frame_locator("iframe"))
    figure.field("tied").click()
    figure.slider("layers").press("ArrowRight")
    figure.sees("gpt2", layers=7, tied=0)
    run(paramlens, "new", "blog", cwd=work)
    run(paramlens, "build", "blog", "--out", "out", cwd=work)

    visitor = Visitor(page, (work / "out").as_uri() + "/")
    visitor.open("index.html#model=my-tiny-gpt&vocab=1000")
    visitor.sees("gpt2", width=384, layers=6, heads=6, vocab=1000)
    visitor.sees_engine("ready")
    visitor.open("posts/small-models.html")
    page.locator("figure [data-setting=tied]").first.click()
    expect(page.locator("figure").first).to_contain_text("163,037,184")

    # As the site's workflow does.
    programs = install(next(work.glob("blog/vendor/paramlens-*.whl")), tmp_path / "runner")
    run(programs / "paramlens", "build", ".", "--out", "dist", cwd=work / "blog")
    assert files_in(work / "blog/dist", "") == files_in(work / "out", "")
