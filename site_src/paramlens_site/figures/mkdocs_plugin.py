"""`plugins: [paramlens]` in mkdocs.yml: the extension, and the engine that figures share."""

from pathlib import Path

from mkdocs.config.base import Config
from mkdocs.config.config_options import Choice, Type
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from ..assets import figure_assets
from ..cache import prune
from ..errors import BuildError
from ..packages import fetch_packages
from .extension import FigureError, FigureExtension

FOLDER = "paramlens"


class Options(Config):  # type: ignore[no-untyped-call]
    theme = Choice(("light", "dark", "auto"), default="light")
    visualiser = Type(str, default="")


class FigurePlugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    def on_config(self, config: MkDocsConfig) -> None:
        self._extension = FigureExtension(folder=config.docs_dir, warn=self._warn, **self.config)
        others = [name for name in config.markdown_extensions if name != "paramlens"]
        config["markdown_extensions"] = [*others, self._extension]

    def on_files(self, files: Files, *, config: MkDocsConfig) -> None:
        progress = get_plugin_logger("paramlens").info
        try:
            assets = figure_assets(fetch_packages(progress), progress)
        except (BuildError, OSError) as error:
            raise PluginError(str(error)) from None
        prune()
        for path, text in assets.files.items():
            files.append(File.generated(config, f"{FOLDER}/{path}", content=text))
        self._script = f"{FOLDER}/{assets.paths['figures']}"

    def on_page_markdown(
        self, markdown: str, *, page: Page, config: MkDocsConfig, files: Files
    ) -> None:
        self._extension.setConfig("script", get_relative_url(self._script, page.url))
        self._extension.setConfig("folder", str(Path(config.docs_dir, page.file.src_uri).parent))
        front_matter = page.file.content_string.count("\n") - markdown.count("\n")
        self._place = (page.file.src_uri, max(front_matter, 0))

    def on_build_error(self, *, error: Exception) -> None:
        if isinstance(error, FigureError):
            raise SystemExit(f"paramlens: {self._placed(error.line, error.cause)}") from None

    def _warn(self, line: int, cause: str) -> None:
        get_plugin_logger("paramlens").warning(self._placed(line, cause))

    def _placed(self, line: int, cause: str) -> str:
        file, lines_before = self._place
        return f"{file}:{line + lines_before}: {cause}"
