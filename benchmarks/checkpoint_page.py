"""A checkpoint of 100,000 tensors in the page: the time to its figure, and the longest stall."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import paramlens
from scripts import DIST
from scripts.chromium import launched
from scripts.serving import files_in, serving

from .checkpoints import write_many_shards, write_many_tensors
from .results import Result

ROUNDS = 3
PATIENCE_MS = 120_000
WATCH = """() => {
  const total = document.querySelector("[data-total]");
  const times = (window.times = { stall: 0 });
  addEventListener("change", () => { times.picked = performance.now() }, true);
  new MutationObserver(() => { times.drawn = performance.now() })
    .observe(total, { attributeFilter: ["data-total"] });
  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries()) times.stall = Math.max(times.stall, duration);
  }).observe({ type: "longtask" });
}"""


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder, serving(files_in(DIST, "/")) as server:
        cases = {
            "one file": [write_many_tensors(Path(folder, "many.safetensors"))],
            "shards": write_many_shards(Path(folder, "shards")),
        }
        for case, paths in cases.items():
            rounds = [_open(server.address, paths) for _ in range(ROUNDS)]
            seconds, stall = map(median, zip(*rounds, strict=True))
            yield Result(f"100,000 tensors in the page, {case}", seconds, "s", 3)
            yield Result(f"Longest stall meanwhile, {case}", stall, "ms", 200, "0 if under 50")


def _open(address: str, paths: list[Path]) -> tuple[float, float]:
    """In a new browser, as soon as its engine is ready."""
    total = paramlens.count(paths[0]).total
    with launched() as browser:
        page = browser.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{address}/")
        page.wait_for_selector("[data-engine=ready]")
        page.evaluate(WATCH)
        page.set_input_files("[type=file]", paths)
        page.wait_for_selector(f"[data-total='{total}']")
        times = page.evaluate("times")
    return (times["drawn"] - times["picked"]) / 1000, times["stall"]


if __name__ == "__main__":
    print(*measure(), sep="\n")
