"""How soon a reader's first move is answered: on a slow phone, with nothing cached."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from markdown import markdown
from playwright.sync_api import Playwright, sync_playwright

import paramlens
from paramlens.hosts.page.link import Link
from paramlens.numerals import exact
from paramlens_site.figure_folder import write_figure
from paramlens_site.figures.extension import FigureExtension
from scripts import DIST
from scripts.chromium import ensure_chromium
from scripts.serving import Server, files_in, serving

from .processes import slowed
from .results import Result
from .start_up import SLOW, new_profile

BUDGET_MS = 300
MOMENTS_MS = (0, 1000, 2000, 3500)
"""After the page has loaded. The later ones meet the visualiser's engine arriving and starting."""
POSTS = {"bar": "controls: switches, sliders", "picture": "view: picture\ncontrols: width"}


class Move(NamedTuple):
    name: str
    page: str
    control: str
    value: str
    """Empty for a click."""
    source: str
    settings: dict[str, Any]


WIDTH = ("1,536", "gpt2", {"width": 1536})
TYPED = Move("typed", "", "[name=width]", "1212", "gpt2", {"width": 1212})
"""The peer: a value that only the engine can count."""
MOVES = (
    Move("a switch", "", "[name=tied]", "", "gpt2", {"tied": 0}),
    Move("a slider", "", "[type=range][name=width]", *WIDTH),
    Move("the lesson", "learn.html", "[data-setting=tied]", "", "gpt2", {"qkv_bias": 0, "tied": 0}),
    Move("a post's bar", "bar.html", "[data-setting=width]", *WIDTH),
    Move("a post's picture", "picture.html", "[data-setting=width]", *WIDTH),
    Move("an exported figure", "figure/", "[data-setting=width]", *WIDTH),
)


def measure() -> Iterator[Result]:
    script = next(DIST.glob("assets/figures-*.js")).relative_to(DIST).as_posix()
    posts = {f"/{name}.html": _post(block, script) for name, block in POSTS.items()}
    with tempfile.TemporaryDirectory() as scratch:
        link = Link.of({"model": "gpt2", "controls": "switches,sliders"})
        write_figure(Path(scratch), link, "GPT-2", lambda step: None)
        files = files_in(DIST, "/") | posts | files_in(Path(scratch), "/figure/")
    with sync_playwright() as playwright, serving(files) as server:
        _time(playwright, server, TYPED, 0)  # The server compresses each file once.
        server.bytes_per_second = SLOW.bytes_per_second
        peer = _time(playwright, server, TYPED, 0)
        for move in MOVES:
            times = [_time(playwright, server, move, moment) for moment in MOMENTS_MS]
            slowest = max(times)
            ratio = f"{slowest / peer:.3f}× the engine's {peer:,.0f} ms"
            detail = f"median {median(times):.0f} ms; {ratio}"
            yield Result(f"First move, slowest: {move.name}", slowest, "ms", BUDGET_MS, detail)


def _post(block: str, script: str) -> bytes:
    text = f"```paramlens\nmodel: gpt2\n{block}\n```"
    body = markdown(text, extensions=[FigureExtension(script=script)])
    return f'<!doctype html><meta charset="utf-8">{body}'.encode()


def _time(playwright: Playwright, server: Server, move: Move, moment: int) -> float:
    total = exact(paramlens.count(move.source, **move.settings).total)
    with new_profile(playwright, ensure_chromium(), []) as profile:
        browser, page = profile.browser, profile.new_page()
        assert browser is not None
        page.set_viewport_size({"width": 375, "height": 667})
        page.wait_for_timeout(1000)  # The browser's own start-up is not the page's.
        with slowed(browser, SLOW.slower):
            page.goto(f"{server.address}/{move.page}")
            control = page.locator(move.control).first
            control.evaluate("(control) => control.scrollIntoView({ block: 'center' })")
            page.wait_for_timeout(moment)
            script = "(control, [value, total]) => timeMove(control, value, total)"
            return float(control.evaluate(script, [move.value, total]))
