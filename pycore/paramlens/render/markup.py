"""HTML and SVG elements, escaped by default. No other module writes a tag.

    el("td.count", "a < b", el("b", 3), data_part="ffn", hidden=True)
    <td class="count" data-part="ffn" hidden>a &lt; b<b>3</b></td>

The standard `html` module is not used: it would add its entity table to start-up.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TypeAlias

_VOID = ("br", "col", "hr", "img", "input", "link", "meta", "wbr")
_SVG_SHAPES = ("circle", "ellipse", "line", "path", "polygon", "polyline", "rect", "stop", "use")


class Markup(str):
    """Text that is already HTML or SVG, and is not escaped again.

    String operations on it (`+`, f-strings, `str.join`) give plain text: combine with `join`.
    """

    __slots__ = ()

    def fill(self, *numbers: int, **holes: str) -> "Markup":
        """Like `str.format`, but text is escaped. Quicker than `el` for a shape that recurs.

        The markup itself must be ours: a brace in a user's text would be taken for a hole.
        """
        for name, text in holes.items():
            if type(text) is not Markup:
                holes[name] = escape(text)
        return Markup(self.format(*numbers, **holes))


Child: TypeAlias = "str | int | Iterable[Child] | None"
Attribute: TypeAlias = str | float | None


def el(tag: str, /, *children: Child, **attributes: Attribute) -> Markup:
    """An element. `tag` may carry classes, as in "div.row.wide"; `class_` sets computed ones.

    Children are as for `join`. In an attribute's name `_` stands for `-`, and a final one is
    dropped. None and False omit the attribute and True leaves it bare, except that `aria_`
    attributes spell out "true" and "false".
    """
    start, end, empty_end = _tag(tag)
    for key, value in attributes.items():
        start += _attribute(key, value)
    content = ""
    for child in children:  # The common cases are inlined for speed.
        if type(child) is Markup:
            content += child
        elif type(child) is str:
            content += escape(child)
        else:
            content += _content((child,))
    return Markup(f"{start}>{content}{end}" if content else start + empty_end)


def join(*children: Child, separator: str = "") -> Markup:
    """Children side by side: text is escaped, iterables are flattened, None and bools skipped."""
    return Markup(_content(children, separator and _content((separator,))))


def comment(text: str) -> Markup:
    return Markup(f"<!--{escape(text)}-->")


def breakable(text: str, after: str) -> Markup:
    """Text whose lines may break after each `after`, such as the dots in a tensor's name."""
    return Markup(f"{escape(after)}<wbr>".join(map(escape, text.split(after))))


def opening_chip(link: str, label: str) -> Markup:
    """A link that the page opens in place. `link` is what follows the #."""
    return el("a.chip", label, href=f"#{link}", data_opens=True)


def table_head(*headings: Child) -> Markup:
    return el("thead", el("tr", (el("th", heading, scope="col") for heading in headings)))


@lru_cache(maxsize=1024)  # The same labels recur on every move of a slider.
def escape(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&quot;").replace("'", "&#39;")


def hundredths(fraction: float, decimals: int = 2) -> str:
    """A fraction of a figure's size, as a coordinate from 0 to 100."""
    return f"{100 * fraction:.{decimals}f}".rstrip("0").rstrip(".")


def _content(children: Iterable[Child], separator: str = "") -> str:
    pieces: list[str] = []
    for child in children:
        if type(child) is Markup:
            pieces.append(child)
        elif isinstance(child, str):
            pieces.append(escape(child))
        elif isinstance(child, int):
            if not isinstance(child, bool):
                pieces.append(str(child))
        elif child is not None:
            pieces.append(_content(child, separator))
    return separator.join(filter(None, pieces) if separator else pieces)


@cache
def _tag(tag: str) -> tuple[str, str, str]:
    """The unclosed start tag, the end tag, and what closes the element if it has no content."""
    name, *classes = tag.split(".")
    start = f'<{name} class="{escape(" ".join(classes))}"' if classes else f"<{name}"
    empty_end = ">" if name in _VOID else "/>" if name in _SVG_SHAPES else f"></{name}>"
    return start, f"</{name}>", empty_end


@lru_cache(maxsize=1024, typed=True)
def _attribute(keyword: str, value: Attribute) -> str:
    name = keyword.removesuffix("_").replace("_", "-")
    if isinstance(value, bool) and name.startswith("aria-"):
        return f' {name}="{str(value).lower()}"'
    if value is None or isinstance(value, bool):
        return f" {name}" if value else ""
    return f' {name}="{escape(str(value))}"'
