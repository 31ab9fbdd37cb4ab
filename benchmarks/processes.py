"""A browser's processes, seen from outside. This needs Linux."""

import os
import re
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser

SLICE_SECONDS = 0.004


def process_ids(browser: Browser, kind: str) -> list[int]:
    found = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return [process["id"] for process in found if process["type"] == kind]


def renderer_megabytes(browser: Browser, field: str) -> float:
    """Of the largest renderer, which holds the page and its worker. See proc_pid_status(5)."""
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in process_ids(browser, "renderer"))
    sizes = (re.findall(rf"{field}:\s*(\d+) kB", status) for status in statuses)
    return max(int(size) for found in sizes for size in found) * 1024 / 1e6


@contextmanager
def slowed(browser: Browser, times: int) -> Iterator[None]:
    """Let the browser run for one part in `times`. DevTools' throttling leaves workers alone."""
    (group,) = map(os.getpgid, process_ids(browser, "browser"))
    if group == os.getpgid(0):
        raise RuntimeError("The browser must be in a process group of its own.")
    done = threading.Event()

    def throttle() -> None:
        while times > 1 and not done.is_set():
            start = time.perf_counter()
            time.sleep(SLICE_SECONDS)
            os.killpg(group, signal.SIGSTOP)
            time.sleep((time.perf_counter() - start) * (times - 1))
            os.killpg(group, signal.SIGCONT)

    thread = threading.Thread(target=throttle)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
