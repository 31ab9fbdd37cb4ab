"""`paramlens build` as a whole process, with the runtime cached."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from paramlens_site.new_site import PLACES, new_site

from .results import Result

RUNS = 5
POSTS = 100


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as scratch:
        own = _build("--out", f"{scratch}/visualiser")
        yield Result("rebuild, the visualiser", own, "s", 3)

        site = Path(scratch, "site")
        new_site(site)
        post = site / PLACES["post.md"]
        text = post.read_text(encoding="utf-8")
        seconds = {1: _build(str(site))}
        yield Result("rebuild, a new site", seconds[1], "s", 3)

        for size in (POSTS, 2 * POSTS):
            for number in range(1, size):  # Each with figures of its own, which nothing has drawn.
                figures = text.replace("controls:", f"context: {number}\ncontrols:")
                post.with_name(f"{number}.md").write_text(figures, encoding="utf-8")
            seconds[size] = _build(str(site))
    first, second = seconds[POSTS] - seconds[1], seconds[2 * POSTS] - seconds[POSTS]
    detail = ", ".join(f"{size} in {taken:.1f} s" for size, taken in seconds.items())
    # Linear growth gives 1, and quadratic growth 3.
    yield Result(f"the second {POSTS} posts, over the first", second / first, "×", 1.5, detail)


def _build(*arguments: str) -> float:
    """The median, after a first run that fills the cache."""
    times = []
    for _ in range(1 + RUNS):
        start = time.perf_counter()
        command = [sys.executable, "-m", "paramlens", "build", *arguments]
        subprocess.run(command, capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return median(times[1:])
