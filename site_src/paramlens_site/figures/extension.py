"""The Python-Markdown extension. docs/figures-in-markdown.md describes the syntax."""

import re
from html import unescape
from pathlib import Path
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor

from paramlens.errors import ModelError
from paramlens.sources.links import Params
from paramlens.views.markup import escape

from .blocks import FigureError, read_block
from .fences import find_blocks
from .markup import Setting, figure_html
from .numbers import number

__all__ = ["FigureError", "FigureExtension"]

INLINE = "paramlens:"


class FigureExtension(Extension):
    def __init__(self, **options: object) -> None:
        self.config = {
            "script": ["", "The address of the script that brings figures alive; none if empty"],
            "visualiser": ["", "The address of an index.html for figures to link to"],
            "folder": [".", "Where a figure's config.json is looked for"],
            "theme": ["auto", "light, dark, or auto to follow the reader's system"],
            "isolated": [True, "Whether a figure brings its own styles, apart from the page's"],
        }
        super().__init__(**options)

    def extendMarkdown(self, md: Markdown) -> None:  # noqa: N802
        blocks = _Blocks(md, self)
        # Before fenced code takes the blocks, and after inline code has been recognised.
        md.preprocessors.register(blocks, "paramlens", 28)
        md.treeprocessors.register(_Numbers(md, blocks), "paramlens", 19)
        md.postprocessors.register(_Script(md, blocks), "paramlens", 1)


class _Blocks(Preprocessor):
    def __init__(self, md: Markdown, extension: FigureExtension) -> None:
        super().__init__(md)
        self.extension = extension
        self.source: list[str] = []
        self.named: dict[str, Params] = {}
        self.has_figures = False

    def setting(self) -> Setting:
        """Read late, since a plugin changes the addresses from page to page."""
        return Setting(**self.extension.getConfigs())

    def run(self, lines: list[str]) -> list[str]:
        self.source, self.named, self.has_figures = lines, {}, False
        result, copied = [], 0
        for fence in find_blocks(lines):
            block = read_block(fence, Path(self.setting().folder))
            if block.name in self.named:
                raise FigureError(fence.start + 1, f"Two figures are named {block.name}.")
            if block.name:
                self.named[block.name] = block.params
            stashed = self.md.htmlStash.store(figure_html(block, self.setting()))
            result += [*lines[copied : fence.start], "", fence.indent + stashed, ""]
            copied, self.has_figures = fence.end + 1, True
        return result + lines[copied:]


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
