"""What a fenced block says. Its keys are those of a link, and a few for the article."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl

from paramlens.architecture.settings import OFF
from paramlens.errors import ModelError, quote
from paramlens.page.link import Link
from paramlens.page.live import live_html
from paramlens.page.proofreading import proofread
from paramlens.sources.links import Params, to_params
from paramlens.sources.locate import load

from .fences import Fence

ENTRY = re.compile(r"(?P<key>[\w.-]+)\s*[:=]\s*(?P<value>.*)")
PROSE = ("caption", "open")
QUOTES = ('""', "''", "“”")


class FigureError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line = line
        self.cause = cause


class Block(NamedTuple):
    link: Link
    html: str
    name: str
    """What inline numbers may call this figure's model."""
    caption: str
    open_label: str
    has_headline: bool

    @property
    def params(self) -> Params:
        return to_params(self.link.model)


def starting_point(source: str, folder: Path) -> Params:
    """A preset's name, or the path of a config.json or a checkpoint, as a link's parameters."""
    if source.lower().endswith((".json", ".safetensors", ".gguf")):
        return to_params(load(folder / source))
    return {"model": source}


def read_block(fence: Fence, folder: Path) -> Block:
    if fence.word != "paramlens":
        raise FigureError(fence.start + 1, f'A figure\'s block is "paramlens", not "{fence.word}".')
    if not fence.closed:
        raise FigureError(fence.start + 1, "This paramlens block has no closing fence.")
    params, lines = _entries(fence)
    name, caption, label, headline = (
        params.pop(key, "") for key in ("name", "caption", "open", "headline")
    )
    try:
        if "model" in params:
            params |= starting_point(params.pop("model"), folder)
        link = Link.of(params)
        if link.view == "bar" and not link.controls:
            link = link._replace(controls="switches")
        proofread(link, lines)
        return Block(link, live_html(link), name, caption, label, headline.lower() not in OFF)
    except ModelError as error:
        key = error.problems[0].key
        keys = (key, f"{params.get('view')}.{key}", "model" if key == "config" else "link")
        line = next((lines[k] for k in keys if k in lines), fence.start + 1)
        raise FigureError(line, error.problems[0].message) from None


def _entries(fence: Fence) -> tuple[dict[str, str], dict[str, int]]:
    """Each key's text, and its line."""
    params: dict[str, str] = {}
    lines: dict[str, int] = {}
    for number, line in enumerate(map(str.strip, fence.lines), start=fence.start + 2):
        if not line or line.startswith("#"):
            continue
        entry = ENTRY.fullmatch(line)
        if not entry:
            raise FigureError(number, f"Write key: value, as in model: gpt2, not {quote(line)}.")
        key, value = entry["key"].lower(), entry["value"]
        if key in lines:
            raise FigureError(number, f"{key} is already given on line {lines[key]}.")
        if key not in PROSE:
            value = re.sub(r"\s+#\s.*", "", value)
        if len(value) > 1 and value[0] + value[-1] in QUOTES:
            value = value[1:-1]
        params[key], lines[key] = value, number
    pasted = dict(parse_qsl(params.pop("link", "").rpartition("#")[2]))
    return pasted | params, lines
