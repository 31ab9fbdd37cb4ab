"""Bytes, time and memory until the engine is ready, with stock Pyodide as the peer."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

from playwright.sync_api import BrowserContext, Playwright, sync_playwright

from paramlens_site.packages import fetch_packages
from paramlens_site.runtime.core_modules import core_files, imported_modules, starting_files
from scripts import DIST
from scripts.chromium import ARGUMENTS, ensure_chromium
from scripts.serving import Server, files_in, serving

from .processes import renderer_megabytes, slowed
from .results import Result

PROBES = Path(__file__).with_name("probes.js")
STOCK_PAGE = """<!doctype html><script>
new Worker("stock.js").onmessage = () => { document.documentElement.dataset.engine = "ready" }
</script>"""
STOCK_WORKER = """importScripts("pyodide.js");
loadPyodide().then((pyodide) => { pyodide.runPython(%s); postMessage(0) })"""
STOCK_FROM_A_FILE = "--allow-file-access-from-files"
"""Stock Pyodide does not start from a file without it. Paramlens is measured without it."""


class Conditions(NamedTuple):
    name: str
    runs: int
    hosted: bool = True
    slower: int = 1
    bytes_per_second: int = 0
    budget: float | None = None


SLOW = Conditions("4× slower, 10 Mbit/s", 3, slower=4, bytes_per_second=1_250_000)
CONDITIONS = (
    Conditions("hosted", 7, budget=0.45),
    Conditions("file://", 5, hosted=False),
    SLOW,
)


class Visit(NamedTuple):
    ready: float
    painted: float
    megabytes: float
    sent: dict[str, int]


def measure() -> Iterator[Result]:
    chromium = ensure_chromium()
    with _stock() as stock, sync_playwright() as playwright:
        folders = {"site": DIST, "stock": stock}
        with serving(files_in(DIST, "/site/") | files_in(stock, "/stock/")) as server:
            for conditions in CONDITIONS:
                server.bytes_per_second = conditions.bytes_per_second
                runs: dict[str, list[list[Visit]]] = {"site": [], "stock": []}
                for _ in range(conditions.runs):
                    for name, folder in folders.items():  # In turn, so that noise falls on both.
                        hosted, local = f"{server.address}/{name}/", folder / "index.html"
                        address = hosted if conditions.hosted else local.as_uri()
                        flags = [STOCK_FROM_A_FILE] * (name == "stock" and not conditions.hosted)
                        with new_profile(playwright, chromium, flags) as profile:
                            visits = [_visit(profile, address, server, conditions) for _ in "12"]
                        runs[name].append(visits)
                yield from _results(conditions, runs["site"], runs["stock"])


@contextmanager
def _stock() -> Iterator[Path]:
    modules = imported_modules(starting_files(core_files()), at_the_top=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(fetch_packages(print) / "pyodide", Path(scratch, "stock")))
        (folder / "index.html").write_text(STOCK_PAGE)
        (folder / "stock.js").write_text(STOCK_WORKER % json.dumps(f"import {', '.join(modules)}"))
        yield folder


@contextmanager
def new_profile(
    playwright: Playwright, chromium: str, flags: list[str]
) -> Iterator[BrowserContext]:
    """A new process with empty caches on disk, which a private window would not have."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        playwright.chromium.launch_persistent_context(
            folder, executable_path=chromium, args=[*ARGUMENTS, *flags]
        ) as profile,
    ):
        profile.add_init_script(path=PROBES)
        yield profile


def _visit(profile: BrowserContext, address: str, server: Server, conditions: Conditions) -> Visit:
    browser, page = profile.browser, profile.new_page()
    assert browser is not None
    page.wait_for_timeout(1500)  # The browser's own start-up is not the page's.
    server.sent.clear()
    with slowed(browser, conditions.slower):
        page.goto(address, wait_until="commit")
        ready = page.evaluate("engineReady")
        sent = dict(server.sent)
    painted = page.evaluate("performance.getEntriesByName('first-contentful-paint')[0]?.startTime")
    megabytes = renderer_megabytes(browser, "VmHWM")
    page.wait_for_timeout(2500)  # As a reader would, so that the browser can store what it will.
    page.close()
    return Visit(ready, painted or 0, megabytes, sent)


def _results(
    conditions: Conditions, ours: list[list[Visit]], stock: list[list[Visit]]
) -> Iterator[Result]:
    if conditions == CONDITIONS[0]:
        yield from _sizes([run[0] for run in ours], [run[0] for run in stock])
    for visit, kind in enumerate(("Cold", "Warm")):
        ready, peer = (median(run[visit].ready for run in runs) for runs in (ours, stock))
        painted = median(run[visit].painted for run in ours)
        detail = f"{ready:,.0f} ms; stock {peer:,.0f} ms; first figure at {painted:,.0f} ms"
        budget = None if visit else conditions.budget
        yield Result(f"{kind} start, {conditions.name}", ready / peer, "×", budget, detail)


def _sizes(ours: list[Visit], stock: list[Visit]) -> Iterator[Result]:
    sent = ours[0].sent
    page = sent["/site/index.html"] / 1e3
    script = sum(size for path, size in sent.items() if "/page-" in path) / 1e3
    yield Result("Before the first figure, gzip", page, "kB", 30)
    yield Result("Until the switches answer, gzip", page + script, "kB", 60)
    size, peer = (sum(visits[0].sent.values()) / 1e6 for visits in (ours, stock))
    yield Result("Until the engine is ready, gzip", size, "MB", 3.5, f"stock {peer:.2f} MB")
    peak, peer = (median(visit.megabytes for visit in visits) for visits in (ours, stock))
    detail = f"{peak:.0f} MB; stock {peer:.0f} MB"
    yield Result("Peak memory of the page's process", peak / peer, "×", None, detail)
