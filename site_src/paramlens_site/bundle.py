"""The page's own JavaScript and CSS, each joined into one small text."""

from pathlib import Path

from paramlens.features import Feature
from paramlens.features.registry import FEATURES

from .cache import cached_bytes, cached_folder, code_version
from .node import find_node
from .runtime.core_modules import CORE

STATIC = Path(__file__).parent / "static"
BROWSERS = "chrome111,firefox115,safari16.4"


def bundle(packages: Path, entry: str) -> str:
    """Scripts come out classic, since a file:// page cannot import modules."""
    options = ["--bundle", "--minify", f"--target={BROWSERS}", "--charset=utf8"]

    def run() -> bytes:
        alias = f"--alias:feature-styles={_feature_styles()}"
        return find_node().run(packages / "esbuild/bin/esbuild", entry, alias, *options, cwd=STATIC)

    return cached_bytes(run, "bundle", code_version(), entry).decode().strip()


def stylesheets(*features: Feature) -> list[Path]:
    paths = (CORE / "features" / feature.name / "style.css" for feature in features)
    return [path for path in paths if path.exists()]


def _feature_styles() -> Path:
    """One file for css/panel.css to import, since CSS has no way to import a list."""

    def fill(folder: Path) -> None:
        joined = b"\n".join(path.read_bytes() for path in stylesheets(*FEATURES))
        (folder / "features.css").write_bytes(joined)

    return cached_folder(f"made-{code_version()}", fill) / "features.css"
