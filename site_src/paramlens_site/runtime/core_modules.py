"""Which of the core's files reach the browser, and which are needed before the first answer.

A file ships if the worker can come to import it, so code for the terminal, the build or a notebook
stays out whatever it is called.
"""

import ast
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import paramlens
from paramlens.families import COMMON
from paramlens.features.registry import VIEWS

CORE = Path(paramlens.__file__).parent
PUBLIC_API = "paramlens/__init__.py"
"""Ships empty: Python runs it before any other module, and the worker uses none of it."""
STARTING = (
    "paramlens/hosts/page/worker.py",
    *(f"paramlens/families/{name}.py" for name in COMMON),
    *(f"paramlens/families/recorded/{name}.json" for name in COMMON),
    "paramlens/sources/packed_config.py",
    "paramlens/sources/gallery/*",
    "paramlens/sources/site.json",
)
"""The worker's entry point, and what a link to a common config needs."""
LATE = ("paramlens/families/*", "paramlens/features/*/panel.py", "*.json")
"""Loaded by name, so no import statement leads to them."""
VISUALISER_ONLY = ("paramlens/hosts/page/opening.py", "paramlens/hosts/page/share.py")
"""They answer requests that a figure never makes."""
REGISTRY = "paramlens/features/registry.py"
DECLARATIONS = "paramlens/features/*/__init__.py"
"""The registry imports these by name as it loads."""
Files = Mapping[str, bytes]


def source_files() -> dict[str, bytes]:
    """The core's code and data, by the names that they have in the zip files."""
    return {
        path.relative_to(CORE.parent).as_posix(): path.read_bytes()
        for path in sorted(CORE.rglob("*"))
        if path.suffix in (".py", ".json")
    }


def core_files() -> dict[str, bytes]:
    """All that ships to the browser."""
    return _reachable(source_files() | {PUBLIC_API: b""}, (*STARTING, *LATE))


def starting_files(core: Files) -> dict[str, bytes]:
    """STARTING and all that it imports at the top. An import in a function can wait."""
    return _reachable(core, STARTING, at_the_top=True)


def unused_by_figure(view: str) -> set[str]:
    """The core's files that a figure of this view can never come to import."""
    core = core_files()
    files = {name: source for name, source in core.items() if name not in VISUALISER_ONLY}
    late = (pattern.replace("features/*", f"features/{VIEWS[view].name}") for pattern in LATE)
    return core.keys() - _reachable(files, (*STARTING, *late)).keys()


def _reachable(files: Files, patterns: Iterable[str], at_the_top: bool = False) -> dict[str, bytes]:
    found: set[str] = set()
    waiting = [name for pattern in patterns for name in _matching(files, pattern)]
    while waiting:
        name = waiting.pop()
        if name in files and name not in found:
            found.add(name)
            packages = Path(name).parents if name.endswith(".py") else ()
            waiting += [f"{folder.as_posix()}/__init__.py" for folder in packages]
            waiting += _own_imports(name, files[name], at_the_top) if name.endswith(".py") else ()
            waiting += _matching(files, DECLARATIONS) if name == REGISTRY else ()
    return {name: files[name] for name in sorted(found)}


def _matching(files: Files, pattern: str) -> list[str]:
    return [name for name in files if fnmatchcase(name, pattern)]


@cache
def _own_imports(name: str, source: bytes, at_the_top: bool) -> list[str]:
    """Every file that an import could mean."""
    package, paths = ".".join(name.split("/")[:-1]), []
    for node in _statements(source, at_the_top):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = resolve_name("." * node.level + (node.module or ""), package).replace(".", "/")
            paths += [base, *(f"{base}/{alias.name}" for alias in node.names)]
    return [file for path in paths for file in (f"{path}.py", f"{path}/__init__.py")]


def _statements(source: bytes, at_the_top: bool) -> Iterable[ast.AST]:
    tree = ast.parse(source)
    return tree.body if at_the_top else ast.walk(tree)


def imported_modules(files: Files, at_the_top: bool = False) -> list[str]:
    """Read from the source, so that an import that only a refusal reaches is found too."""
    names = set()
    for source in (source for name, source in files.items() if name.endswith(".py")):
        for node in _statements(source, at_the_top):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.add(node.module)
    return sorted(names)


def module_names(compiled: Files) -> list[str]:
    paths = (name.removesuffix(".pyc") for name in sorted(compiled) if name.endswith(".pyc"))
    return [path.removesuffix("/__init__").replace("/", ".") for path in paths]
