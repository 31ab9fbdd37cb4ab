"""TeX between dollars as MathML, which a browser draws with no script, stylesheet or download."""

import re
from collections.abc import Callable
from html import escape, unescape
from xml.etree.ElementTree import Element, SubElement

from markdown import Extension, Markdown
from markdown.blockparser import BlockParser
from markdown.blockprocessors import BlockProcessor
from markdown.inlinepatterns import InlineProcessor
from markdown.treeprocessors import InlineProcessor as InlineStage
from markdown.treeprocessors import Treeprocessor
from markdown.util import INLINE_PLACEHOLDER_RE
from math_core import LatexError, LatexToMathML

from paramlens.errors import ModelError

from .figures.blocks import FigureError
from .figures.extension import IN_PROSE
from .folder.text import line_at

DISPLAY = r"\$\$(?P<display>(?:\\.|[^$\\])+)\$\$"
# Pandoc's rule, which leaves prices alone: no space just inside either dollar, and no digit after
# the second. Nor does a formula end as "$5 ($x$)" or "$HOME/$USER" would make it.
INLINE = r"(?<!\$)\$(?![\s$])(?P<inline>(?:\\.|[^$\\])+)(?<![\s(/])\$(?![\d$])"
NOT_PROSE = (
    r"\\.",
    r"<(?P<tag>code|kbd|samp)\b.*?</(?P=tag)>",
    r"</?[A-Za-z][\w-]*(?:\s+[\w-]+=[^<>]*|[:@][^\s<>]*)>",
    r"https?://[^\s<>\]]+",
    r"!\[[^\]]*\]",
    r"\]\([^)]*\)",
)
"""An escaped dollar, code in HTML, a tag's attributes, an address, and a picture's alt text."""
LOOKS_LIKE_TEX = re.compile(r"\$\$[^$]*[\\^_=][^$]*\$\$|\$(?!\s)[^$\n]*(\\[a-z]{2}|\^)[^$\n]*\$")
UNRENDERED = "formula"
"""The tag that holds a formula's place until all of the post's are known."""


class FormulaExtension(Extension):
    def __init__(self, number: Callable[[str], str], source: str) -> None:
        """`number` counts an inline number. `source` is the Markdown, for a mistake's line."""
        super().__init__()
        self.number, self.source = number, source

    def extendMarkdown(self, md: Markdown) -> None:  # noqa: N802
        md.ESCAPED_CHARS.append("$")
        # After indented code, and before a formula's line can be taken for a heading or a table.
        md.parser.blockprocessors.register(_Display(md.parser, self.source), "formulas", 79)
        # After code, and before backslashes and emphasis.
        pattern = "|".join([DISPLAY, INLINE, *NOT_PROSE])
        md.inlinePatterns.register(_InProse(pattern, md), "formulas", 185)
        md.treeprocessors.register(_MathML(md, self), "formulas", 18)


class _Display(BlockProcessor):
    def __init__(self, parser: BlockParser, source: str) -> None:
        super().__init__(parser)
        self._source = source

    def test(self, parent: Element, block: str) -> bool:
        return bool(re.match(r"\s*\$\$ *(\n|$)", block) or self._formula(block))

    def run(self, parent: Element, blocks: list[str]) -> None:
        block = blocks.pop(0)
        if not (found := self._formula(block)) and block.count("$$") > 1:
            SubElement(parent, "p").text = block.strip()  # A sentence goes on after it.
            return
        if not found:
            cause = "This formula has no closing $$. It cannot hold an empty line."
            raise FigureError(_line_of(block, 0, self._source), cause)
        SubElement(SubElement(parent, "p"), UNRENDERED, tex=found["display"], kind="display")
        if rest := block[found.end() :]:
            blocks.insert(0, rest)

    def _formula(self, block: str) -> re.Match[str] | None:
        return re.match(rf"\s*{DISPLAY} *(\n|$)", block, re.DOTALL)


class _InProse(InlineProcessor):
    def handleMatch(  # type: ignore[override]  # noqa: N802
        self, found: re.Match[str], data: str
    ) -> tuple[Element, int, int] | tuple[None, None, None]:
        kind = "display" if found["display"] else "inline"
        tex = INLINE_PLACEHOLDER_RE.sub(self._as_written, found[kind] or "")
        # No formula has code in it, other than a number.
        if not tex or "`" in IN_PROSE.sub("", tex):
            return None, None, None
        return Element(UNRENDERED, tex=tex, kind=kind), found.start(), found.end()

    def _as_written(self, placeholder: re.Match[str]) -> str:
        stage = self.md.treeprocessors["inline"]
        assert isinstance(stage, InlineStage)
        code = stage.stashed_nodes[placeholder[1]]
        return code if isinstance(code, str) else f"`{unescape(code.text or '')}`"


class _MathML(Treeprocessor):
    """All at once and in the page's order, so that a formula can cite a later one by its number."""

    def __init__(self, md: Markdown, extension: FormulaExtension) -> None:
        super().__init__(md)
        self._number, self._source = extension.number, extension.source

    def run(self, root: Element) -> None:
        places = list(root.iter(UNRENDERED))
        written = [place.attrib["tex"] for place in places]
        formulas = [
            (self._with_numbers(tex, r"\text{%s}"), place.get("kind") == "display")
            for tex, place in zip(written, places, strict=True)
        ]
        converter = LatexToMathML(
            fancy_error=False, global_group=True, allow_unreliable_rendering=True
        )
        try:
            drawn = converter.convert_all(formulas)
        except LatexError as error:
            raise self._mistake(str(error), written) from None
        for place, tex, (_, is_display), mathml in zip(
            places, written, formulas, drawn, strict=True
        ):
            alt = escape(" ".join(self._with_numbers(tex, "%s").split()))
            place.tag, place.attrib = "span", {"class": "formula" + " display" * is_display}
            place.text = self.md.htmlStash.store(mathml.replace("<math", f'<math alttext="{alt}"'))

    def _with_numbers(self, tex: str, wrapper: str) -> str:
        def counted(found: re.Match[str]) -> str:
            try:
                text = self._number(found[1])
            except ModelError as error:
                raise FigureError(_line_of(tex, found.start(), self._source), str(error)) from None
            return wrapper % text.removesuffix("×").replace("%", r"\%")

        return IN_PROSE.sub(counted, tex)

    def _mistake(self, message: str, written: list[str]) -> FigureError:
        place = re.match(r"input(\d+):(\d+): ", message)
        tex, offset = (written[int(place[1])], int(place[2])) if place else (written[0], 0)
        cause = message[place.end() :] if place else message
        return FigureError(_line_of(tex, offset, self._source), f"This is not valid TeX. {cause}")


def _line_of(text: str, offset: int, source: str) -> int:
    """Of a place in `text`, whose lines may be indented or quoted in the source."""
    words = r"[\s>]*".join(map(re.escape, text.split()))
    found = re.search(rf"\$[\s>]*({words})", source) or re.search(f"({words})", source)
    within = text[:offset].lstrip().count("\n")
    return line_at(source, found.start(1)) + min(within, text.strip().count("\n")) if found else 1
