"""Imports go one way, in the order that docs/ARCHITECTURE.md gives."""

import ast
from importlib.util import resolve_name

from paramlens_site.runtime.core_modules import CORE

LAYERS = ("errors", "numerals", "model", "families", "sources", "render", "features", "hosts",
          "__main__")  # fmt: skip


def layers_imported_by(path):
    """At the top only: sources/ hands a checkpoint or a Hub name on from inside a function."""
    package = ".".join(path.relative_to(CORE.parent).parts[:-1])
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.ImportFrom) and node.level:
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}".split(".")[1] for alias in node.names)


def test_no_module_imports_from_a_later_layer():
    upward = [
        f"{path.relative_to(CORE)} imports {other}"
        for path in set(CORE.rglob("*.py")) - {CORE / "__init__.py"}
        for other in set(layers_imported_by(path)) - {"__version__"}
        if LAYERS.index(other) > LAYERS.index(path.relative_to(CORE).parts[0].removesuffix(".py"))
    ]
    assert upward == []
