"""Imports go one way, in the order that docs/ARCHITECTURE.md gives."""

import ast
from importlib.util import resolve_name

from paramlens.features.registry import NAMES, VIEWS
from paramlens_site.runtime.core_modules import CORE

LAYERS = ("errors", "numerals", "model", "families", "sources", "render", "features", "hosts",
          "__main__")  # fmt: skip
BUILDS_ON = {
    "count": {"checkpoint", "picture"},
    "compare": {"overview"},
    "overview": {"compare"},
    "sweep": {"overview"},
}
"""Besides count, whose bar and conventions any feature may use."""
FIRST_FIGURE = {"count", "bar"}


def nodes(path):
    """All but what only a type checker reads."""
    for statement in ast.parse(path.read_bytes()).body:
        if not (isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING"):
            yield from ast.walk(statement)


def imported_by(path):
    """Each name in parts, from below `paramlens`. Imports inside functions count too."""
    package = ".".join(path.relative_to(CORE.parent).parts[:-1])
    for node in nodes(path):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}".split(".")[1:] for alias in node.names)


def features_imported_by(path):
    return {name for layer, *rest in imported_by(path) if layer == "features" for name in rest[:1]}


def test_no_module_imports_from_a_later_layer():
    upward = [
        f"{path.relative_to(CORE)} imports {other}"
        for path in set(CORE.rglob("*.py")) - {CORE / "__init__.py"}
        for other in {parts[0] for parts in imported_by(path)} - {"__version__"}
        if LAYERS.index(other) > LAYERS.index(path.relative_to(CORE).parts[0].removesuffix(".py"))
    ]
    assert upward == []


def test_a_feature_imports_only_the_features_that_it_builds_on():
    strays = [
        f"{path.relative_to(CORE)} imports {other}"
        for name in NAMES
        for path in (CORE / "features" / name).rglob("*.py")
        for other in features_imported_by(path) - {name, "count", "Feature"}
        if other not in BUILDS_ON.get(name, ())
    ]
    assert strays == []


def test_hosts_name_no_feature_but_the_first_figure():
    others = {*NAMES, *VIEWS} - FIRST_FIGURE
    paths = list((CORE / "hosts").rglob("*.py"))
    assert [path.name for path in paths if features_imported_by(path) & others] == []
    words = others - {"checkpoint"}  # That is also a kind of source, and a key of links.
    named = [
        f"{path.name}: {node.value}"
        for path in paths
        for node in nodes(path)
        if isinstance(node, ast.Constant) and str(node.value).partition(".")[0] in words
    ]
    assert named == []
