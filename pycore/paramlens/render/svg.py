"""Images that stand alone: plain SVG with its own colours, title and caption."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ..errors import one_line
from .markup import Markup, el
from .palette import PALETTE

WIDTH = 736
"""A drawing's width. The frame adds MARGIN on each side."""
MARGIN = 32
FONT = "Inter, -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"
CONVENTION = "Counts every learned weight and bias, and a shared table once."


class Theme(NamedTuple):
    paper: str
    wash: str
    ink: str
    muted: str
    rule: str
    parts: Mapping[str, str]


THEMES = {
    "light": Theme(
        "#fdfcf9", "#f1efe9", "#1c1d21", "#5c6068", "#dedbd3",
        {key: colour.light for key, colour in PALETTE.items()},
    ),
    "dark": Theme(
        "#15161a", "#23252c", "#ecebe7", "#a6a9b1", "#33353d",
        {key: colour.dark for key, colour in PALETTE.items()},
    ),
}  # fmt: skip


class Drawing(NamedTuple):
    title: str
    """The finding, as a sentence."""
    subtitle: str
    svg: Markup
    """Elements within WIDTH × height, from the top left."""
    height: float
    alt: str
    """What someone who cannot see the image should learn from it."""
    note: str = ""
    """Goes in the caption, before the counting convention."""


def text(
    x: float,
    y: float,
    words: str,
    size: float,
    fill: str,
    anchor: str = "start",
    bold: bool = False,
) -> Markup:
    """One line, with its baseline at `y`."""
    printable = one_line(words)  # XML forbids control characters.
    return el(
        "text", printable, x=f"{x:.1f}", y=f"{y:.1f}", font_size=f"{size:g}", fill=fill,
        font_weight=bold and 700, text_anchor=anchor != "start" and anchor,
    )  # fmt: skip


@lru_cache(maxsize=1024)  # The same labels recur on every move of a slider.
def text_width(words: str, size: float, bold: bool = False) -> float:
    """A generous estimate, since the reader's machine chooses the font."""
    ems = sum(
        0.3 if c in " .,:;’'ijlI|!" else 0.4 if c in "frt()-" else 1 if c in "mwMW%" or c > "\u2e7f"
        else 0.7 if c.isupper() else 0.61
        for c in words
    )  # fmt: skip
    return ems * size * (1.05 if bold else 1)


def wrapped(words: str, size: float, width: float = WIDTH, bold: bool = False) -> list[str]:
    lines: list[str] = []
    for word in re.split(r"\s+(?![a-z]+illion)", words.strip()):
        if lines and text_width(f"{lines[-1]} {word}", size, bold) <= width:
            lines[-1] += f" {word}"
            continue
        lines.append("")
        for letter in word:  # A name with no spaces may be wider than the image.
            if text_width(lines[-1] + letter, size, bold) > width:
                lines.append("")
            lines[-1] += letter
    return lines


def standalone(drawing: Drawing, theme: Theme, size: tuple[int, int] | None = None) -> str:
    """The text of a file."""
    return f"{framed(drawing, theme, size)}\n"


def framed(drawing: Drawing, theme: Theme, size: tuple[int, int] | None = None) -> Markup:
    """With `size`, the image is scaled to fit and centred."""
    pieces: list[Markup] = []
    y = MARGIN - 6.0

    def paragraph(words: str, size: int, fill: str, bold: bool = False) -> None:
        nonlocal y
        for line in wrapped(words, size, bold=bold):
            y += size * 1.25
            pieces.append(text(MARGIN, y, line, size, fill, bold=bold))

    paragraph(drawing.title, 26, theme.ink, bold=True)
    y += 8
    paragraph(drawing.subtitle, 16, theme.muted)
    y += 22
    pieces.append(el("g", drawing.svg, transform=f"translate({MARGIN} {y:.1f})"))
    y += drawing.height + 16
    paragraph(f"{drawing.note} {CONVENTION} Made with Paramlens.", 13, theme.muted)
    width, height = WIDTH + 2 * MARGIN, round(y + MARGIN - 4)
    title, alt = ("".join(filter(str.isprintable, t)) for t in (drawing.title, drawing.alt))
    if size:
        box = f"0 0 {width} {height}"
        width, height = size
        # Without clipping, the rasteriser takes half as long.
        pieces = [el("svg", pieces, width=width, height=height, viewBox=box, overflow="visible")]
    return el(
        "svg",
        el("title", title),
        el("desc", alt),
        el("rect", width="100%", height="100%", fill=theme.paper),
        pieces,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        font_family=FONT,
        role="img",
    )
