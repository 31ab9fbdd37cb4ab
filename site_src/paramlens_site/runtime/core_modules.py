"""The core's files, and which of them the engine needs before its first answer."""

import ast
from collections.abc import Iterator, Mapping
from importlib.util import resolve_name
from pathlib import Path

import paramlens

CORE = Path(paramlens.__file__).parent
NOT_IN_THE_BROWSER = (
    "hosts/terminal/",
    "__main__.py",
    "sources/hub/client.py",
    "sources/hub/local_cache.py",
)
TERMINAL_FILES = ("command.py", "report.py", "arguments.py", "text.py")
STARTING_MODULES = (
    "paramlens/hosts/page/worker.py",
    "paramlens/families/",
    "paramlens/sources/packed_config.py",
    "paramlens/sources/gallery/",
    "paramlens/sources/site.json",
)
"""What the worker imports by name, and what a link to any config needs."""
Files = Mapping[str, bytes]


def core_files() -> dict[str, bytes]:
    return {
        path.relative_to(CORE.parent).as_posix(): path.read_bytes()
        for path in sorted(CORE.rglob("*"))
        if path.suffix in (".py", ".json")
        and not path.relative_to(CORE).as_posix().startswith(NOT_IN_THE_BROWSER)
        and path.name not in TERMINAL_FILES
    }


def starting_files(core: Files) -> dict[str, bytes]:
    """STARTING_MODULES and all that they import at the top. An import in a function can wait."""
    found: set[str] = set()
    waiting = [name for name in core if name.startswith(STARTING_MODULES)]
    while waiting:
        name = waiting.pop()
        if name in core and name not in found:
            found.add(name)
            waiting += [f"{folder.as_posix()}/__init__.py" for folder in Path(name).parents]
            waiting += _own_imports(name, core[name]) if name.endswith(".py") else ()
    return {name: core[name] for name in sorted(found)}


def _own_imports(name: str, source: bytes) -> Iterator[str]:
    """Every file that an import could mean."""
    package = ".".join(name.split("/")[:-1])
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom) and node.level:
            base = resolve_name("." * node.level + (node.module or ""), package).replace(".", "/")
            for path in (base, *(f"{base}/{alias.name}" for alias in node.names)):
                yield from (f"{path}.py", f"{path}/__init__.py")


def imported_modules(files: Files, at_the_top: bool = False) -> list[str]:
    """Read from the source, so that an import that only a refusal reaches is found too."""
    names = set()
    for tree in (ast.parse(source) for name, source in files.items() if name.endswith(".py")):
        for node in tree.body if at_the_top else ast.walk(tree):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.add(node.module)
    return sorted(names)


def module_names(compiled: Files) -> list[str]:
    paths = (name.removesuffix(".pyc") for name in sorted(compiled) if name.endswith(".pyc"))
    return [path.removesuffix("/__init__").replace("/", ".") for path in paths]
