import json
import re
import shutil
import subprocess
import zipfile

import pytest

from paramlens.hosts.terminal.main import main
from paramlens_site.folder.site import read_site
from paramlens_site.prose import render_post
from paramlens_site.site_presets import using_presets
from scripts.check import install_actionlint
from scripts.serving import files_in


def test_the_starter_site_reads_and_its_post_is_true(tmp_path):
    title = 'My "$day" \\ 🦙'
    assert main(["new", str(tmp_path), "--title", title, "--base-url", "https://a.example/b"]) == 0
    site = read_site(tmp_path)
    assert (site.title, site.base_url) == (title, "https://a.example/b/")
    with using_presets(site.presets):
        published = ["index.html", "models/my-tiny-gpt.html"]
        prose = render_post(site.posts[0], "f.js", published, pytest.fail, site)
    assert prose.summary.startswith("GPT-2 small has 124,439,808 parameters")
    assert '<span class="paramlens-number">65%</span>' in prose.html
    assert r"\frac{19,691,904}{10,637,568} \approx 1.9" in prose.html

    # Its listing agrees with the core, and with the figure that follows it.
    listing = {}
    exec(re.search(r"(?s)```python\n(.*?)```", site.posts[0].markdown)[1], listing)
    deeper = list(prose.figures.values())[-1].link.model
    assert (listing["budget"], listing["depth"]) == (30_339_456, deeper.settings["layers"])
    assert listing["parameters"](8192, listing["depth"]) == deeper.inventory.total


def test_nothing_that_is_there_is_overwritten(tmp_path, capsys):
    (tmp_path / "posts").mkdir()
    (tmp_path / "posts/small-models.md").write_text("mine")
    assert main(["new", str(tmp_path)]) == 2
    assert "small-models.md is already there" in capsys.readouterr().err
    assert files_in(tmp_path, "") == {"posts/small-models.md": b"mine"}


def test_an_upgrade_replaces_the_wheel_and_nothing_else(tmp_path):
    main(["new", str(tmp_path)])
    before = files_in(tmp_path, "")
    (wheel,) = tmp_path.glob("vendor/*")
    wheel.rename(wheel.with_name("paramlens-0.0.1-py3-none-any.whl"))
    assert main(["new", str(tmp_path), "--upgrade"]) == 0
    assert files_in(tmp_path, "") == before
    with zipfile.ZipFile(wheel) as archive:
        assert json.loads(archive.read("paramlens_site/npm/package-lock.json"))["packages"]


@pytest.mark.full
def test_the_workflow_passes_actionlint(tmp_path):
    main(["new", str(tmp_path)])
    actionlint = shutil.which("actionlint") or install_actionlint()
    subprocess.run([actionlint, tmp_path / ".github/workflows/pages.yml"], check=True)
