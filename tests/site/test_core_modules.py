"""The browser gets all that the page can ask for, and nothing else."""

import json
import subprocess
import sys

import pytest

from paramlens.hosts.page.images import WITH_AN_IMAGE
from paramlens.hosts.page.panels import PANELS
from paramlens_site.runtime import core_modules
from paramlens_site.runtime.core_modules import core_files, imported_modules, starting_files

GPT2 = [["model", "gpt2"]]
SERVE = """
import json, sys
from paramlens.hosts.page.engine import answer
print(json.dumps([json.loads(answer(line)) for line in sys.stdin]))
"""


@pytest.fixture(scope="module")
def core():
    return core_files()


def replies(files, folder, requests):
    """From a Python that has only `files` and the standard library."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    done = subprocess.run(
        [sys.executable, "-S", "-E", "-c", SERVE],
        input="\n".join(map(json.dumps, requests)),
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert done.stderr == ""
    return json.loads(done.stdout)


def test_the_starting_files_draw_the_first_figure(core, tmp_path):
    request = {"kind": "view", "wanted": GPT2, "good": [], "slid": [], "changed": [], "extras": []}
    (reply,) = replies(starting_files(core), tmp_path, [request])
    assert reply["view"]["total"] == "124439808"


def test_the_shipped_files_draw_every_panel_and_image(core, tmp_path):
    panel = {"kind": "panel", "wanted": GPT2, "options": [], "narrow": False}
    panels = [panel | {"name": name} for name in PANELS]
    images = [{"kind": "share", "wanted": [*GPT2, ["view", view]]} for view in WITH_AN_IMAGE]
    drawn = replies(core, tmp_path, panels + images)
    assert all("body" in reply["panel"] for reply in drawn[: len(panels)])
    assert all("<svg" in reply["share"]["svg"] for reply in drawn[len(panels) :])


def test_panels_are_not_part_of_start_up(core):
    late = ("/panel.py", "/checkpoints/", "/hub/")
    assert not [name for name in starting_files(core) if any(part in name for part in late)]


def test_terminal_code_and_styles_stay_out_of_the_browser(core):
    elsewhere = ("/terminal/", "/command.py", "/notebook.py", "/validate_options.py", ".css")
    assert not [name for name in core if any(part in name for part in elsewhere)]
    needed = {name.partition(".")[0] for name in imported_modules(core)}
    assert needed <= sys.stdlib_module_names - {"argparse", "subprocess"}


def test_a_file_ships_only_if_the_worker_can_import_it(monkeypatch):
    sources = {
        "__init__.py": "from . import api",
        "api.py": "",
        "hosts/page/worker.py": "def serve():\n from . import rare",
        "hosts/page/rare.py": "",
        "features/one/panel.py": "from .words import title",
        "features/one/words.py": "",
        "features/one/command.py": "from . import table, words",
        "features/one/table.py": "",
    }
    files = {f"paramlens/{name}": text.encode() for name, text in sources.items()}
    monkeypatch.setattr(core_modules, "source_files", files.copy)
    left_out = {name.removeprefix("paramlens/") for name in files.keys() - core_files().keys()}
    assert left_out == {"api.py", "features/one/command.py", "features/one/table.py"}
    starting = {name.removeprefix("paramlens/") for name in starting_files(core_files())}
    assert starting == {"__init__.py", "hosts/page/worker.py"}
