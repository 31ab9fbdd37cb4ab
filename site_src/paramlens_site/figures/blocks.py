"""What a fenced block says. Its keys are those of a link, and a few for the article."""

import re
from pathlib import Path
from typing import NamedTuple

from paramlens.errors import ModelError, closest, quote
from paramlens.features.registry import VIEWS
from paramlens.hosts.page.link import OF_MANY_MODELS, Link
from paramlens.hosts.page.validate_options import unused_options, validate_options
from paramlens.model.settings import OFF, ON, SETTINGS
from paramlens.render.markup import Markup
from paramlens.sources.links import (
    STARTING_POINTS,
    Params,
    ignored_starts,
    parse_link,
    to_params,
    unescaped,
)
from paramlens.sources.locate import load

from ..file_names import on_disk
from .content import content_html
from .fences import Fence

ENTRY = re.compile(r"(?P<key>[\w.-]+)\s*[:=]\s*(?P<value>.*)")
PROSE = ("caption", "open", "headline")
KEYS = ("model", "view", "controls", "theme", "link", "name", "title", "role", "saved", *PROSE)
MODEL_PAGE = re.compile(r"(?:^|/)models/(?!index\b)([^/]+?)(?:\.html|\.png|/)?$")
VISUALISER = re.compile(r"https?://[^/]+$|(?:^|/)(?:(?:index|explore|embed|paramlens)\.html)?$")
QUOTES = ('""', "''", "“”")


class FigureError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line = line
        self.cause = cause


class Block(NamedTuple):
    link: Link
    html: Markup
    name: str
    """What inline numbers may call this figure's model."""
    caption: str
    open_label: str
    has_headline: bool
    """Whether it has the sentence that follows the model."""
    headline: str
    """The author's words, in place of that sentence."""
    lines: dict[str, int]
    """Where each key is written."""
    warnings: list[tuple[int, str]]
    """Each with its line: what was assumed, or had no effect."""

    @property
    def params(self) -> Params:
        return to_params(self.link.model)


def starting_point(source: str, folder: Path) -> Params:
    """A preset's name, or the path of a config.json or a checkpoint, as a link's parameters."""
    if source.lower().endswith((".json", ".safetensors", ".gguf")):
        return to_params(load(on_disk(folder, source)))
    return {"model": source}


def read_block(fence: Fence, folder: Path, has_default_model: bool) -> Block:
    if fence.word != "paramlens":
        raise FigureError(fence.start + 1, f'A figure\'s block is "paramlens", not "{fence.word}".')
    if not fence.closed:
        raise FigureError(fence.start + 1, "This paramlens block has no closing fence.")
    params, lines = _entries(fence)
    name, caption, label, headline = (
        params.pop(key, "") for key in ("name", "caption", "open", "headline")
    )
    switch = headline.partition(" #")[0].strip().lower()
    has_headline = switch in ("", *ON)
    headline = "" if has_headline or switch in OFF else headline
    warnings = []
    if "link" in params:
        params = _with_link(params, lines["link"])
        if lines.keys().isdisjoint(STARTING_POINTS) and (ignored := ignored_starts(params)):
            warnings.append((lines["link"], ignored))
    given = [key for key in STARTING_POINTS if key in params]
    if not (params or has_default_model or "link" in lines):
        raise FigureError(fence.start + 1, "This figure names no model. Add one: model: gpt2.")
    try:
        if "model" in params:
            params |= starting_point(params.pop("model"), folder)
        link = Link.of(params)
        if link.view == "bar" and not link.controls:
            link = link._replace(controls="switches")
        validate_options(link, lines)
        html = content_html(link)
        warnings += [(lines[key], cause) for key, cause in unused_options(link, lines)]
        if not (given or has_default_model or link.view in OF_MANY_MODELS):
            cause = f"This figure names no model, so it shows {link.model.title}."
            warnings.append((fence.start + 1, f"{cause} Add model: {link.model.name}, or another."))
        return Block(link, html, name, caption, label, has_headline, headline, lines, warnings)
    except ModelError as error:
        key = error.problems[0].key
        if key in lines and "." not in key and key not in STARTING_POINTS:
            _refuse_near_miss(key, params.get("view", ""), lines[key])
        keys = (key, f"{params.get('view')}.{key}", "model" if key == "config" else "link")
        line = next((lines[k] for k in keys if k in lines), fence.start + 1)
        raise FigureError(line, error.problems[0].message) from None


def _refuse_near_miss(key: str, view: str, line: int) -> None:
    """A key that is no setting may be nearly one of a block's own, or an option of its view."""
    is_option = view in VIEWS and key in VIEWS[view].options
    meant = f"{view}.{key}" if is_option else closest(key, (*KEYS, *SETTINGS))
    if key not in (*KEYS, *SETTINGS) and meant and meant not in SETTINGS:
        raise FigureError(line, f"A figure has no key {quote(key)}. Did you mean {meant}?")


def _entries(fence: Fence) -> tuple[dict[str, str], dict[str, int]]:
    """Each key's text, and its line."""
    params: dict[str, str] = {}
    lines: dict[str, int] = {}
    # The opening line may go on as an inline number does: paramlens gpt2 tied=0.
    words = re.sub(r"\s*[:=]\s+", "=", fence.rest).split()
    opening = [(fence.start + 1, w if ENTRY.fullmatch(w) else f"model: {w}") for w in words]
    for number, line in (*opening, *enumerate(map(str.strip, fence.lines), fence.start + 2)):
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
    return params, lines


def _with_link(params: dict[str, str], line: int) -> dict[str, str]:
    """What the pasted address says, under what the block's other lines say."""
    written = {key: text for key, text in params.items() if key != "link"}
    address = params["link"].strip("<>").replace("&amp;", "&")
    page, _, fragment = address.partition("#")
    page, _, query = page.partition("?")
    pasted = _given(fragment or (page if ENTRY.match(page) and "://" not in page else ""))
    if not pasted and (asked := _given(query)).keys() & STARTING_POINTS:
        pasted = asked
    if not pasted.keys() & STARTING_POINTS and (named := MODEL_PAGE.search(page)):
        pasted["model"] = unescaped(named[1])
    is_visualiser = VISUALISER.search(page) and not re.search(r"(^|/)(models|posts)/[^/]*$", page)
    if not (pasted or is_visualiser):
        cause = "This address names no model. Copy one from the visualiser or a model's page."
        raise FigureError(line, cause)
    if written.keys() & STARTING_POINTS:
        pasted = {key: text for key, text in pasted.items() if key not in STARTING_POINTS}
    return pasted | written


def _given(link: str) -> dict[str, str]:
    """Without the keys that have no value, such as the name of an anchor."""
    return {key: text for key, text in parse_link(link).items() if text}
