"""The Python-Markdown extension. docs/figures-in-markdown.md describes the syntax."""

import logging
import re
from collections.abc import Callable
from html import unescape
from pathlib import Path
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor

from paramlens.errors import ModelError
from paramlens.render.markup import escape
from paramlens.sources.links import Params

from .blocks import Block, FigureError, read_block
from .fences import find_blocks
from .markup import Setting, figure_html
from .numbers import number

__all__ = ["FigureError", "FigureExtension"]

INLINE = "paramlens:"
IN_PROSE = re.compile(rf"`+ *{INLINE}([^`]*)`+")


def _log(line: int, cause: str) -> None:
    logging.getLogger("paramlens").warning("line %d: %s", line, cause)


class FigureExtension(Extension):
    def __init__(
        self,
        *,
        warn: Callable[[int, str], None] = _log,
        has_default_model: bool = False,
        **options: object,
    ) -> None:
        self.warn, self.has_default_model = warn, has_default_model
        self.config = {
            "script": ["", "The address of the script that brings figures alive; none if empty"],
            "visualiser": ["", "The address of an index.html for figures to link to"],
            "folder": [".", "Where a figure's config.json is looked for"],
            "theme": ["auto", "light, dark, or auto to follow the reader's system"],
            "isolated": [True, "Whether a figure brings its own styles, apart from the page's"],
            "stylesheet": ["", "The address of those styles, if many pages share one copy"],
        }
        super().__init__(**options)

    def extendMarkdown(self, md: Markdown) -> None:  # noqa: N802
        self._blocks = blocks = _Blocks(md, self)
        # Before fenced code takes the blocks, and after inline code has been recognised.
        md.preprocessors.register(blocks, "paramlens", 28)
        md.treeprocessors.register(_Numbers(md, blocks), "paramlens", 19)
        md.postprocessors.register(_Script(md, blocks), "paramlens", 1)

    def number(self, text: str) -> str:
        """An inline number of the page that is being read, which may name one of its figures."""
        return number(text, self._blocks.named, Path(self._blocks.setting().folder))

    @property
    def drawn(self) -> dict[str, Block]:
        """The figures of the page that was last read, by their HTML."""
        return self._blocks.drawn


class _Blocks(Preprocessor):
    def __init__(self, md: Markdown, extension: FigureExtension) -> None:
        super().__init__(md)
        self.extension = extension
        self.source: list[str] = []
        self.named: dict[str, Params] = {}
        self.drawn: dict[str, Block] = {}
        self.has_figures = False

    def setting(self) -> Setting:
        """Read late, since a plugin changes the addresses from page to page."""
        return Setting(**self.extension.getConfigs())

    def run(self, lines: list[str]) -> list[str]:
        extension, setting = self.extension, self.setting()
        self.source, self.named, self.drawn = lines, {}, {}
        blocks = []
        for fence in find_blocks(lines):
            block = read_block(fence, Path(setting.folder), extension.has_default_model)
            if block.name in self.named:
                raise FigureError(fence.start + 1, f"Two figures are named {block.name}.")
            if block.name:
                self.named[block.name] = block.params
            if block.open_label and setting.isolated and not setting.visualiser:
                cause = "open has no effect: the visualiser option is not set, so there is no link."
                extension.warn(block.lines["open"], cause)
            for warning in block.warnings:
                extension.warn(*warning)
            blocks.append((fence, block))
        self.has_figures = bool(blocks)
        result, copied = [], 0
        for fence, block in blocks:  # Only now, since a caption may name a later figure.
            block = self._with_numbers(block)
            self.drawn[html := figure_html(block, setting)] = block
            stashed = self.md.htmlStash.store(html)
            result += [*lines[copied : fence.start], *fence.replaced_by(stashed)]
            copied = fence.end + 1
        return result + lines[copied:]

    def _with_numbers(self, block: Block) -> Block:
        def filled(key: str, text: str) -> str:
            folder = Path(self.setting().folder)
            try:
                return IN_PROSE.sub(lambda found: number(found[1], self.named, folder), text)
            except ModelError as error:
                raise FigureError(block.lines[key], str(error)) from None

        return block._replace(
            caption=filled("caption", block.caption),
            headline=filled("headline", block.headline),
            open_label=filled("open", block.open_label),
        )


class _Numbers(Treeprocessor):
    def __init__(self, md: Markdown, blocks: _Blocks) -> None:
        super().__init__(md)
        self.blocks = blocks

    def run(self, root: Element) -> None:
        listings = {code for pre in root.iter("pre") for code in pre}
        for code in list(root.iter("code")):
            text = unescape(code.text or "")
            if code not in listings and text.startswith(INLINE):
                code.text = self._number(text)
                code.tag = "span"
                code.set("class", "paramlens-number")
            elif code not in listings and self._lacks_only_the_colon(text):
                raise FigureError(self._line_of(text), "A number needs a colon after paramlens.")

    def _lacks_only_the_colon(self, text: str) -> bool:
        """Unlike a command, such as `paramlens models | less`."""
        name, _, rest = text.partition(" ")
        if f"{name}:" != INLINE or "|" not in rest:
            return False
        try:
            return bool(number(rest, self.blocks.named, Path(self.blocks.setting().folder)))
        except ModelError:
            return False

    def _number(self, text: str) -> str:
        try:
            folder = Path(self.blocks.setting().folder)
            return number(text.removeprefix(INLINE), self.blocks.named, folder)
        except ModelError as error:
            raise FigureError(self._line_of(text), str(error)) from None

    def _line_of(self, text: str) -> int:
        source = "\n".join(self.blocks.source)
        written = r"\s+".join(re.escape(word).replace(r"\|", r"\\?\|") for word in text.split())
        found = re.search(rf"{written}\s*`", source)
        return source.count("\n", 0, found.start()) + 1 if found else 1


class _Script(Postprocessor):
    def __init__(self, md: Markdown, blocks: _Blocks) -> None:
        super().__init__(md)
        self.blocks = blocks

    def run(self, text: str) -> str:
        script = self.blocks.setting().script
        # Other extensions run postprocessors over fragments, such as a heading for its anchor.
        if not (script and self.blocks.has_figures and '<figure class="paramlens"' in text):
            return text
        return f'{text}\n<script src="{escape(script)}" defer></script>'
