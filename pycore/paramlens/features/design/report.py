"""What `paramlens design` prints for people."""

import os
import shlex
import textwrap

from ...numerals import exact
from ...render.text import Screen
from ...render.words import as_text
from ..count.bar import segments
from . import words as design_words
from .brief import Brief, Budget
from .search import Candidate

INDENT = "   "


def designs(
    brief: Brief, budget: Budget, candidates: list[Candidate], source: str, screen: Screen
) -> str:
    headline, detail = map(as_text, design_words.finding(brief, budget, candidates))
    lines = [screen.bold(textwrap.fill(headline, screen.width))]
    lines += textwrap.wrap(detail, screen.width)
    for index, candidate in enumerate(candidates):
        name = design_words.character(index, candidates).lower()
        title = f"{index + 1}. {design_words.outline(candidate.model)}"
        lines += ["", screen.bold(title) + screen.dim(f" ({name})" if name else "")]
        lines += [INDENT + line for line in _figures(candidate, budget, screen)]
        lines.append(INDENT + screen.dim(_command("count", source, candidate)))
    best = max(candidates, key=lambda candidate: candidate.spent)
    lines += [
        "",
        f"For a config to train with, export one. This is number {candidates.index(best) + 1}:",
    ]
    lines.append(f"{INDENT}{_command('export', source, best)} --format transformers")
    return "\n".join(lines)


def _figures(candidate: Candidate, budget: Budget, screen: Screen) -> list[str]:
    inventory, room = candidate.model.inventory, screen.width - len(INDENT)
    used = f"{exact(candidate.spent)} {budget.unit}, {design_words.use(budget, candidate)}"
    shares = (
        f"{screen.fill(part.key)} {part.label} {share}"
        for part, _, _, share in segments(inventory)
        if part.total and part.key != "rest"
    )
    return [
        *textwrap.wrap("; ".join(design_words.details(candidate.model)), room),
        *textwrap.wrap(used, room),
        screen.bar(inventory, min(room, 72)),
        "  ".join(shares),
    ]


def _command(name: str, source: str, candidate: Candidate) -> str:
    """On one line, however long, so that it can be pasted."""
    if source.startswith("-") and source != "-":  # It would be read as an option.
        source = os.path.join(os.curdir, source)
    settings = (
        word for key, value in candidate.settings.items() for word in ("--set", f"{key}={value}")
    )
    return shlex.join(["paramlens", name, source, *settings])
