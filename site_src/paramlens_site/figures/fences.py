"""Find the `paramlens` fences in Markdown, but not those that other code merely quotes."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

OPENING = re.compile(r"(?P<indent> *)(?P<marks>`{3,}(?=[^`]*$)|~{3,}) *(?P<info>.*?) *$")
HOLDS_INDENTED_BLOCKS = re.compile(r" *([-*+:]|\d+[.)]|!!!|\?\?\?\+?|===) ")
"""List items, definitions, admonitions and tabs."""
CODE_INDENT = 4


class Fence(NamedTuple):
    start: int
    """The index of its opening line."""
    end: int
    indent: str
    lines: Sequence[str]
    closed: bool
    word: str
    """What follows the opening marks: "paramlens", or a slip of it."""


def find_blocks(lines: Sequence[str]) -> Iterator[Fence]:
    index = 0
    while index < len(lines):
        opening = OPENING.match(lines[index])
        if opening and not _is_indented_code(lines, index):
            marks = opening["marks"]
            closing = re.compile(rf" *{marks}{marks[0]}* *$")
            later = range(index + 1, len(lines))
            end = next((n for n in later if closing.match(lines[n])), len(lines))
            word = opening["info"].strip("{.} ").lower()
            if get_close_matches(word[:20], ["paramlens"], cutoff=0.88):
                inside = lines[index + 1 : end]
                yield Fence(index, end, opening["indent"], inside, end < len(lines), word)
            index = end
        index += 1


def _is_indented_code(lines: Sequence[str], index: int) -> bool:
    depth = _depth(lines[index])
    if depth < CODE_INDENT:
        return False
    above = (lines[n] for n in reversed(range(index)) if lines[n].strip())
    parent = next((line for line in above if _depth(line) < depth), "")
    return not HOLDS_INDENTED_BLOCKS.match(parent)


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
