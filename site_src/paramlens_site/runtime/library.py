"""The browser's Python code: one zip file to start from, and one that is fetched when needed."""

from pathlib import Path
from typing import NamedTuple

from paramlens.sources import presets

from ..bundle import STATIC
from ..cache import cached_folder, code_version, fingerprint
from ..errors import Progress
from ..packages import RUNTIME_SHA256
from .archives import read_zip, zip_bytes
from .bytecode import compile_files, host_compiler
from .core_modules import Files, core_files, imported_modules, module_names, starting_files
from .under_node import run_guest


class Sources(NamedTuple):
    standard: Files
    """What the runtime loads to start, and to satisfy the imports of `starting`."""
    starting: Files
    late: Files
    """The rest of the core, and what it alone needs of the standard library."""


def library_sources(pyodide: Path, progress: Progress) -> Sources:
    core = core_files()
    starting = starting_files(core)
    standard = _standard_library(imported_modules(starting, at_the_top=True), pyodide, progress)
    everything = _standard_library(imported_modules(core), pyodide, progress) | core
    late = {n: text for n, text in everything.items() if n not in standard and n not in starting}
    return Sources(standard, starting, late)


def library_zips(pyodide: Path, progress: Progress) -> dict[str, bytes]:
    """With the presets that are in use. They are data, so a site's own need no compiling."""

    def fill(folder: Path) -> None:
        standard, starting, late = (
            _compiled(files, pyodide, progress) for files in library_sources(pyodide, progress)
        )
        index = {"paramlens/hosts/page/late.txt": "\n".join(module_names(late)).encode()}
        (folder / "library.zip").write_bytes(zip_bytes(standard | starting | index))
        (folder / "late.zip").write_bytes(zip_bytes(late))

    key = fingerprint(code_version().encode(), b"pyodide-build" if host_compiler() else b"node")
    folder = cached_folder(f"library-{key}", fill)
    site = {"paramlens/sources/site.json": presets.site_json}
    return {
        "library": zip_bytes(read_zip(folder / "library.zip") | site),
        "late": (folder / "late.zip").read_bytes(),
    }


def _standard_library(modules: list[str], pyodide: Path, progress: Progress) -> dict[str, bytes]:
    imports = "\n".join(modules)

    def trace(folder: Path) -> None:
        progress("Finding which of the standard library's modules are needed")
        (folder / "imports.txt").write_text(imports)
        run_guest(pyodide, "list_modules.py", folder)

    traced = cached_folder(f"modules-{fingerprint(recipe(), imports.encode())}", trace)
    needed = set((traced / "files.txt").read_text().split())
    stock = read_zip(pyodide / "python_stdlib.zip")
    return {name: source for name, source in stock.items() if name in needed}


def _compiled(sources: Files, pyodide: Path, progress: Progress) -> dict[str, bytes]:
    python = host_compiler()
    route = "pyodide-build" if python else "Pyodide under Node"

    def compile_into(folder: Path) -> None:
        progress(f"Compiling {len(sources)} files to bytecode with {route}")
        (folder / "library.zip").write_bytes(zip_bytes(compile_files(sources, pyodide, python)))

    key = fingerprint(recipe(), route.encode(), zip_bytes(sources))
    return read_zip(cached_folder(f"library-{key}", compile_into) / "library.zip")


def recipe() -> bytes:
    """What cached results depend on besides their input: the runtime, and this package's code."""
    files = [*sorted(Path(__file__).parent.rglob("*.py")), STATIC / "js/python.mjs"]
    code = b"".join(path.read_bytes() for path in files)
    return "".join(RUNTIME_SHA256.values()).encode() + code
