"""The engine as classic scripts that hold base64 of gzip.

A file:// page or a sandboxed frame can neither fetch nor import its neighbours, but it can load
a script. Every host gets the engine this way, so there is one start-up path to keep working.
"""

from pathlib import Path

from ..bundle import bundle
from ..cache import cached_bytes, cached_folder, fingerprint
from ..errors import Progress
from ..stops import packed
from .archives import without
from .core_modules import unused_by_figure
from .library import library_zips, recipe
from .slimming import slim_script, slim_wasm


def payload_scripts(packages: Path, progress: Progress, view: str = "") -> dict[str, str]:
    """Each payload's name, as static/js/prepared.js asks for it, and its script.

    With a `view`, the engine is for one figure, and draws no other view.
    """
    pyodide = packages / "pyodide"
    contents = _runtime(pyodide, bundle(packages, "js/worker.js")) | library_zips(pyodide, progress)
    if view:
        contents["late"] = without(contents["late"], unused_by_figure(view))
    return {
        name: f'(self.paramlensPayloads||={{}}).{name}="{_packed(name, content, progress)}"'
        for name, content in contents.items()
    }


def _runtime(pyodide: Path, worker: str) -> dict[str, bytes]:
    def slim(folder: Path) -> None:
        script = slim_script((pyodide / "pyodide.asm.js").read_bytes(), worker.encode())
        wasm = slim_wasm((pyodide / "pyodide.asm.wasm").read_bytes(), script)
        (folder / "wasm").write_bytes(wasm)
        (folder / "worker").write_bytes(script + b"\n;" + worker.encode())

    folder = cached_folder(f"made-{fingerprint(recipe(), worker.encode())}", slim)
    return {name: (folder / name).read_bytes() for name in ("wasm", "worker")}


def _packed(name: str, content: bytes, progress: Progress) -> str:
    def compress() -> bytes:
        progress(f"Compressing the engine's {name}")
        return packed(content, level=12).encode()

    return cached_bytes(compress, "packed", content).decode()
