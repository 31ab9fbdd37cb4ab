"""Find the `paramlens` fences in Markdown, but not those that other code merely quotes."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

OPENING = re.compile(
    r"(?P<prefix>(?:[ >]|(?:[-*+:]|\d+[.)]) )*)(?P<marks>`{3,}(?=[^`]*$)|~{3,})(?P<info>.*)"
)
"""The prefix is what puts it in a quotation or a list."""
HOLDS_INDENTED_BLOCKS = re.compile(r" *([-*+:]|\d+[.)]|!!!|\?\?\?\+?|===) ")
"""List items, definitions, admonitions and tabs."""
CODE_INDENT = 4


class Fence(NamedTuple):
    start: int
    """The index of its opening line."""
    end: int
    prefix: str
    lines: Sequence[str]
    closed: bool
    is_in_list: bool
    word: str
    """What follows the opening marks: "paramlens", or a slip of it."""
    rest: str
    """What follows that word."""

    def replaced_by(self, text: str) -> list[str]:
        """A paragraph of its own, in the same quotation or list item."""
        quotes, mark, indent = self.prefix.rpartition("> ")
        if indent.isspace() and self.is_in_list:
            # Python-Markdown keeps a paragraph in a list item only if it is indented by four.
            indent = indent.ljust(CODE_INDENT)
        return ["", quotes + mark + indent + text, ""]


def find_blocks(lines: Sequence[str]) -> Iterator[Fence]:
    index = 0
    while index < len(lines):
        opening = OPENING.match(lines[index])
        if not opening:
            index += 1
            continue
        prefix, marks = opening["prefix"], opening["marks"]
        quotes = prefix.count(">")
        margin = re.compile(rf"(?: *> ?){{{quotes}}}")
        unquoted = [re.sub(r"^(?: *> ?)+", "", line) for line in lines] if quotes else lines
        is_in_list = _is_in_list(unquoted, index)
        if is_in_list or _depth(unquoted[index]) < CODE_INDENT:
            closing = re.compile(rf" *{marks}{marks[0]}* *$")
            inside, closed = [], False
            for line in lines[index + 1 :]:
                quoted = margin.match(line)
                if not quoted or (closed := bool(closing.match(line, quoted.end()))):
                    break
                inside.append(line[quoted.end() :])
            end = index + len(inside) + closed
            word, rest = [*re.split(r"[\s:]+", opening["info"].strip("{.} "), maxsplit=1), ""][:2]
            if get_close_matches(word[:20].lower(), ["paramlens"], cutoff=0.88):
                yield Fence(index, end, prefix, inside, closed, is_in_list, word.lower(), rest)
            index = end
        index += 1


def _is_in_list(lines: Sequence[str], index: int) -> bool:
    depth = _depth(lines[index])
    if not depth:
        return False
    above = (lines[n] for n in reversed(range(index)) if lines[n].strip())
    parent = next((line for line in above if _depth(line) < depth), "")
    return bool(HOLDS_INDENTED_BLOCKS.match(parent))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
