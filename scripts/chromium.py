"""Find a Chromium for Playwright to drive, or install one."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

from .system_tools import install_with_apt

SETTING = "PARAMLENS_CHROMIUM"
USUAL_PLACES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
ARGUMENTS = ["--disable-quic", "--disable-gpu"]
HOW_TO_INSTALL = f"""No Chromium was found, and none could be installed. Do one of these:
  Debian:   sudo apt-get install chromium
  Fedora:   sudo dnf install chromium
  Others:   install Google Chrome, or run: {sys.executable} -m playwright install chromium
If it is in an unusual place, set {SETTING} to its path."""


def ensure_chromium() -> str:
    """The path of a browser. Exits, saying what to install, if there is none to be had."""
    if chosen := os.environ.get(SETTING):
        return shutil.which(chosen) or sys.exit(f"{SETTING} is {chosen}, which is not a program.")
    for install in (None, lambda: install_with_apt("chromium"), _install_with_playwright):
        if install:
            install()
        if found := _installed() or _playwrights_own():
            return found
    sys.exit(HOW_TO_INSTALL)


@contextmanager
def launched() -> Iterator[Browser]:
    path = ensure_chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=ARGUMENTS)


def _installed() -> str | None:
    for path in filter(None, map(shutil.which, USUAL_PLACES)):
        # Ubuntu's "chromium" may be a stub that only asks for a snap.
        if (
            os.name == "nt"
            or subprocess.run([path, "--version"], capture_output=True).returncode == 0
        ):
            return path
    return None


def _playwrights_own() -> str | None:
    with sync_playwright() as playwright:
        return shutil.which(playwright.chromium.executable_path)


def _install_with_playwright() -> None:
    print("· Installing Chromium with Playwright", flush=True)
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"])
