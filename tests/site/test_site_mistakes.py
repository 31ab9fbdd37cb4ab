"""A mistake names its file, its line and its cause."""

import pytest

from paramlens_site.errors import SiteError
from paramlens_site.folder.site import read_site
from paramlens_site.prose import render_post
from paramlens_site.templating import Templates

TOML, POST, CONFIG = "paramlens.toml", "posts/a.md", "c.json"
TITLED = 'title = "T"\n'
PRESET = TITLED + '\n[presets.mine]\nreleased = "2025-01"\n'
LIKE = PRESET + 'like = "gpt2"\n'


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def read_all(folder):
    site = read_site(folder)
    return [
        render_post(post, "f.js", ["index.html", "img/cat.png"], print, site).html
        for post in site.posts
    ]


@pytest.mark.parametrize(
    ("file", "content", "line", "cause"),
    [
        (TOML, "format = 1\ntitle = My site\n", 2, "not valid TOML"),
        (TOML, "title = “T”\n", 1, "straight quotes"),
        (TOML, TITLED + 'description = """\nnever closed\n', 2, "Unterminated string"),
        (TOML, TITLED + TITLED, 2, "only once"),
        (TOML, b'\ntitle = "Caf\xe9"', 2, "Save the file as UTF-8"),
        (TOML, "a = " + "[" * 5000, 1, "nested too deeply"),
        (TOML, "", 1, "needs a title"),
        (TOML, "\ntitle = 3", 2, "must be text"),
        (TOML, "\nformat = 2\nnew_key = 1", 2, "needs a newer Paramlens"),
        (TOML, 'description = """\nbaseurl = 1\n"""\nbaseurl = "x"', 4, "Did you mean base_url?"),
        (TOML, TITLED + 'base_url = "me.github.io"', 2, "must look like https://"),
        (TOML, TITLED + 'default_model = "gtp2"', 2, 'Did you mean "gpt2"?'),
        (TOML, TITLED + 'home = "blog"', 2, 'home = "posts"'),
        (TOML, TITLED + 'gallery = "false"', 2, "true, false, or the models to keep"),
        (TOML, TITLED + 'gallery = ["gtp2"]', 2, 'Did you mean "gpt2"?'),
        (TOML, TITLED + 'math = "yes"', 2, "math = true or math = false"),
        (TOML, TITLED + "maths = true", 2, "Did you mean math?"),
        (TOML, LIKE + "gallery = false", 6, "Move it above the first [heading]"),
        (TOML, TITLED + "[[presets]]\n", 2, "[presets.NAME]"),
        (TOML, PRESET, 3, "one of like"),
        (TOML, PRESET + 'like = "nothing"', 5, "There is no model"),
        (TOML, PRESET + 'config = "none.json"', 5, "There is no file"),
        (TOML, LIKE + "layers = 2\nheads = 7", 7, "must divide the"),
        (TOML, LIKE + "n_layer = 2", 6, 'Did you mean "layers"?'),
        (TOML, LIKE + 'titel = "x"', 6, "did you mean title?"),
        (TOML, LIKE + 'source = "javascript:1"', 6, "starts with https://"),
        (TOML, LIKE.replace("-01", "-13"), 4, "by its month"),
        (TOML, LIKE.replace("mine", "mine-1.5b"), 3, '[presets."mine-1.5b"]'),
        (TOML, LIKE.replace("mine", '"../up"'), 3, "goes in links"),
        (TOML, LIKE.replace("mine", "gpt-2"), 3, "is taken"),
        (CONFIG, '{\n"model_type": "gpt2"\n"n_embd": 8}', 3, "not valid JSON"),
        (CONFIG, '{\n"n_embd": 8,\n"model_type": "mystery"}', 3, "cannot count the model type"),
        (CONFIG, '{"model_type": "gpt2",\n\n"n_embd": -8}', 3, "n_embd"),
        (POST, "Only text.", 1, "needs a title"),
        (POST, "\n---\ntitle: T\n\nText", 2, "no closing ---"),
        (POST, "---\ndate: 2025-01-01\ntitle: A: b\n---", 3, "in quotes"),
        (POST, "---\ntitle: T\ndate: 01/02/2025\n---", 3, "in the form 2025-03-14"),
        (POST, "---\ntitle: T\ndate: 2025-02-30\n---", 3, "not a date"),
        (POST, "---\ntitle: T\ndarft: true\n---", 3, "Did you mean draft?"),
        (POST, "---\ntitle: T\ndraft: maybe\n---", 3, "true or false"),
        (POST, "---\ntitle: T\ntitle: U\n---", 3, "given twice"),
        (POST, "+++\ntitle = 'T'\ndate = soon\n+++", 3, "not valid TOML"),
        (POST, "---\ntitle: T\n---\n\n```paramlens\nmodel: gtp2\n```", 6, "There is no model"),
        (POST, "\n# T\n\nOne.\n\nTwo `paramlens: gpt2 | totl`.", 6, 'Did you mean "total"?'),
        (POST, "# T\n\ncat.png is\n\n![A cat](cat.png)", 5, "Did you mean /img/cat.png?"),
        (POST, "# T\n\n[It](/models/gpt2.html)", 3, 'Keep it with gallery = ["gpt2"]'),
        ("posts/index.md", "# T", 1, "Rename this file"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_in_the_folder(tmp_path, file, content, line, cause):
    settings = PRESET + f'config = "{CONFIG}"' if file == CONFIG else TITLED
    write(tmp_path, {TOML: settings, file: content})
    with pytest.raises(SiteError) as caught:
        read_all(tmp_path)
    assert str(caught.value).startswith(f"{tmp_path / file}:{line}: ")
    assert cause in caught.value.cause


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("<p>\n{% if %}", 2, "Expected an expression"),
        ("<p>\n\n{{ nothing }}", 3, "'nothing' is undefined"),
        ("\n{{ 1|bold }}", 2, "No filter named 'bold'"),
        ("\n{{ 1 // 0 }}", 2, "by zero"),
        ('\n{% include "none.html" %}', 2, 'no template "none.html"'),
        ('{% extends "robots.txt" %}', 1, "paramlens/NAME"),
    ],
)
def test_in_a_template(tmp_path, content, line, cause):
    write(tmp_path, {"templates/robots.txt": content})
    with pytest.raises(SiteError) as caught:
        Templates(tmp_path).render("robots.txt")
    assert (caught.value.file, caught.value.line) == (tmp_path / "templates/robots.txt", line)
    assert cause in caught.value.cause


def test_a_template_that_overrides_nothing_is_pointed_out(tmp_path):
    write(tmp_path, {"templates/post.htm": ""})
    (warning,) = Templates(tmp_path).unused()
    assert warning.endswith("post.htm. Did you mean post.html?")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_read_the_same_however_they_are_saved(tmp_path, encoding, newline):
    files = {TOML: 'title = "Café"\n', POST: "--- \ntitle: No\ntags: [a, b]\n---\nÉté.\n"}
    write(tmp_path, {name: t.replace("\n", newline).encode(encoding) for name, t in files.items()})
    site = read_site(tmp_path)
    assert (site.title, site.posts[0].title, read_all(tmp_path)) == ("Café", "No", ["<p>Été.</p>"])
