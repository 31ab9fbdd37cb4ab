"""A feature is a folder and one line, and its declaration is true of that folder."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from paramlens.features.registry import FEATURES, NAMES, module_of
from paramlens_site.runtime.core_modules import CORE

DEPTH = {
    "__init__.py": """
from ...model.editing import setting_of
from .. import Feature

FEATURE = Feature(
    "depth", command="how deep it is", view="depth", title="How deep", section="explore",
    controls="layers", has_image=True, prerendered=True,
    options=("key",), checks={"key": setting_of},
)
""",
    "panel.py": """
from ...render.markup import el
from ...render.svg import Drawing

def controls(model, options):
    return el("p")

def body(model, options):
    return el("p.depth", model.settings[options.text("key", "layers")], " deep")

def drawing(model, options, theme):
    return Drawing("How deep", "", el("g"), 10, f"{model.settings['layers']} layers")
""",
    "command.py": """
from ...render.arguments import add_source, model_from

add_arguments = add_source

def run(args):
    print(model_from(args).settings["layers"], "deep")
""",
    "style.css": ".depth { opacity: 0.75; }",
}
PROBE = """
import json, markdown
from paramlens.hosts.page.panels import PANELS
from paramlens.hosts.page.share import share
from paramlens_site.bundle import bundle
from paramlens_site.packages import fetch_packages
from paramlens_site.prerender import _preset_scripts
from paramlens_site.runtime.core_modules import core_files, starting_files
from paramlens_site.templating import Templates

page = '{% import "panel.html" as p with context %}{{ p.menu("explore") }}{{ p.panels_in("explore") }}'
block = "```paramlens\\nmodel: gpt2\\nview: depth\\ndepth.key: width\\n```"
print(json.dumps({
    "page": Templates(None, panels=PANELS).environment.from_string(page).render(),
    "post": markdown.markdown(block, extensions=["paramlens"]),
    "share": share({"model": "gpt2", "view": "depth"}),
    "styles": bundle(fetch_packages(lambda _: None), "css/later.css"),
    "prerendered": list(json.loads(_preset_scripts("gpt2", lambda: None))),
    "late": sorted(core_files().keys() - starting_files(core_files()).keys()),
}))
"""  # noqa: E501


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Runs Python on a copy of the core that has one more feature."""
    root = tmp_path_factory.mktemp("core")
    features = shutil.copytree(CORE, root / "paramlens") / "features"
    (features / "depth").mkdir()
    for name, text in DEPTH.items():
        (features / "depth" / name).write_text(text)
    registry = features / "registry.py"
    registry.write_bytes(registry.read_bytes().replace(b'"explain",', b'"explain", "depth",'))
    path = os.pathsep.join([str(root), os.environ.get("PYTHONPATH", "")])
    environment = os.environ | {"PYTHONPATH": path}
    return lambda *words: subprocess.run(
        [sys.executable, *words], env=environment, cwd=root, capture_output=True, encoding="utf-8"
    )


def test_a_new_feature_reaches_the_terminal(python):
    assert "how deep it is" in python("-m", "paramlens", "--help").stdout
    assert python("-m", "paramlens", "depth", "gpt2-xl").stdout == "48 deep\n"
    figure = ("-m", "paramlens", "figure", "gpt2", "--view", "depth", "--out", "depth.svg")
    assert "Alt text: 12 layers" in python(*figure).stdout
    assert "Did you mean depth.key?" in python(*figure, "--option", "keys=width").stderr
    assert 'Did you mean "width"' in python(*figure, "--option", "key=widht").stderr


def test_a_new_feature_reaches_the_page_posts_and_the_browser(python):
    done = python("-c", PROBE)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    for piece in (
        ">How deep</a>",
        "<h2>How deep</h2>",
        'data-panel="depth"',
        'data-shares="depth"',
    ):
        assert piece in found["page"]
    for piece in ("768 deep", ".depth{opacity", 'aria-label="Layers"'):
        assert piece in found["post"]
    assert found["share"]["embed"] == "model=gpt2&view=depth"
    assert ".depth{opacity" in found["styles"]
    assert "depth/gpt2" in found["prerendered"]
    assert "paramlens/features/depth/panel.py" in found["late"]
    assert "paramlens/features/depth/command.py" not in found["late"]


def test_every_folder_is_listed_under_its_own_name():
    folders = [path.parent.name for path in CORE.glob("features/*/__init__.py")]
    assert sorted(folders) == sorted(NAMES)
    assert tuple(feature.name for feature in FEATURES) == NAMES


@pytest.mark.parametrize("feature", FEATURES, ids=NAMES)
def test_a_declaration_is_true_of_its_folder(feature):
    assert (CORE / "features" / feature.name / "command.py").exists() == bool(feature.command)
    panel = module_of(feature, "panel") if feature.view else None
    assert hasattr(panel, "drawing") == feature.has_image
    assert bool(feature.title) == bool(feature.section)
    assert not feature.section or (callable(panel.controls) and callable(panel.body))
    assert feature.checks.keys() <= set(feature.options)


def test_reading_the_declarations_loads_nothing_beyond_the_model(python):
    script = (
        "import paramlens.model.editing, sys; before = set(sys.modules); "
        "import paramlens.features.registry; print(*sys.modules.keys() - before)"
    )
    loaded = set(python("-c", script).stdout.split())
    declarations = {f"paramlens.features.{name}" for name in (*NAMES, "depth", "registry")}
    assert "paramlens.features.depth" in loaded
    packages = {"paramlens.features", "paramlens.render"}
    assert loaded - declarations - packages == {"paramlens.render.options"}
