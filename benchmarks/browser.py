"""The page's size, start-up and response, with stock Pyodide as the peer."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Page

from paramlens.sources.presets import presets
from paramlens_site.packages import fetch_packages
from paramlens_site.runtime.core_modules import core_files, imported_modules, starting_files
from scripts import DIST
from scripts.chromium import launched
from scripts.serving import Server, files_in, serving

from .results import Result

STARTS = 7
INPUTS = 300
STOCK_PAGE = b"""<!doctype html><script>
new Worker("stock.js").onmessage = () => { document.documentElement.dataset.engine = "ready" }
</script>"""
STOCK_WORKER = """importScripts("pyodide.js");
loadPyodide().then((pyodide) => { pyodide.runPython(%s); postMessage(0) })"""


def measure() -> Iterator[Result]:
    modules = imported_modules(starting_files(core_files()), at_the_top=True)
    imports = json.dumps(f"import {', '.join(modules)}")
    files = files_in(DIST, "/site/") | files_in(fetch_packages(print) / "pyodide", "/stock/")
    files |= {"/stock/index.html": STOCK_PAGE, "/stock/stock.js": (STOCK_WORKER % imports).encode()}
    with serving(files) as server:
        yield from _start_up(server)
        yield from _response(server)
        yield _untouched_embed(server)


@contextmanager
def _cold_page() -> Iterator[Page]:
    """A new browser process, so that nothing is cached: neither files nor compiled code."""
    with launched() as browser:
        page = browser.new_page()
        page.add_init_script(path=Path(__file__).with_name("probes.js"))
        yield page


def _start_up(server: Server) -> Iterator[Result]:
    times: dict[str, list[float]] = {"site": [], "stock": []}
    sent = {}
    for _ in range(STARTS):
        for name, results in times.items():  # In turn, so that noise falls on both.
            with _cold_page() as page:
                server.sent.clear()
                page.goto(f"{server.address}/{name}/")
                results.append(page.evaluate("engineReady"))
                sent[name] = dict(server.sent)
    ours, stock = median(times["site"]), median(times["stock"])
    yield Result("Before the first figure, gzip", sent["site"]["/site/index.html"] / 1e3, "kB", 60)
    size, stock_size = (sum(sent[name].values()) / 1e6 for name in ("site", "stock"))
    yield Result("Until the engine is ready, gzip", size, "MB", 4.4, f"stock {stock_size:.2f} MB")
    detail = f"{ours:,.0f} ms; stock {stock:,.0f} ms"
    yield Result("Cold start, against stock Pyodide", ours / stock, "×", 0.6, detail)


def _response(server: Server) -> Iterator[Result]:
    models = [model for model in presets().values() if "vocab" in model.blueprint.settings]
    hardest = {
        "largest": max(models, key=lambda model: model.inventory.total),
        "most tensors": max(models, key=lambda model: len(model.inventory.tensors)),
    }
    for why, model in hardest.items():
        with _cold_page() as page:
            page.goto(f"{server.address}/site/#model={model.name}")
            page.evaluate("engineReady")
            # The width, because it changes every row of the table.
            widths = [model.values["heads"] * (8 + step) for step in range(INPUTS)]
            times = page.evaluate("(values) => timeInputs('width', values)", widths)
        detail = f"median {median(times):.1f} ms; {model.title}"
        yield Result(f"Input to figure, p95, {why}", quantiles(times, n=20)[-1], "ms", 16, detail)


def _untouched_embed(server: Server) -> Result:
    with _cold_page() as page:
        server.sent.clear()
        page.goto(f"{server.address}/site/embed.html", wait_until="networkidle")
    runtime = sum(size for path, size in server.sent if not path.endswith(".html"))
    detail = f"the page is {server.sent[0][1] / 1e3:.1f} kB"
    return Result("Runtime that an untouched embed loads", runtime / 1e3, "kB", 0, detail)
