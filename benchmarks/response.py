"""How soon the figure follows an input, and what an embed loads untouched."""

from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median, quantiles

from playwright.sync_api import Page

from paramlens.model import fields as f
from paramlens.sources.presets import presets
from scripts import DIST
from scripts.chromium import launched
from scripts.serving import Server, files_in, serving

from .results import Result
from .start_up import PROBES

INPUTS = 300


def measure() -> Iterator[Result]:
    with serving(files_in(DIST, "/site/")) as server:
        yield from _response(server)
        yield _untouched_embed(server)


@contextmanager
def _cold_page() -> Iterator[Page]:
    """A new browser process, so that nothing is cached: neither files nor compiled code."""
    with launched() as browser:
        page = browser.new_page()
        page.add_init_script(path=PROBES)
        yield page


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
            widths = [model.values[f.heads] * (8 + step) for step in range(INPUTS)]
            pairs = page.evaluate("(values) => timeInputs('width', values)", widths)
        times = [drawn for _, drawn in pairs]
        worker = median(replied for replied, _ in pairs)
        dom = median(drawn - replied for replied, drawn in pairs)
        detail = (
            f"median {median(times):.1f} ms (worker {worker:.1f}, DOM {dom:.1f}); {model.title}"
        )
        yield Result(f"Input to figure, p95, {why}", quantiles(times, n=20)[-1], "ms", 16, detail)


def _untouched_embed(server: Server) -> Result:
    with _cold_page() as page:
        server.sent.clear()
        page.goto(f"{server.address}/site/embed.html", wait_until="networkidle")
    runtime = sum(size for path, size in server.sent if not path.endswith(".html"))
    detail = f"the page is {server.sent[0][1] / 1e3:.1f} kB"
    return Result("Runtime that an untouched embed loads", runtime / 1e3, "kB", 0, detail)
