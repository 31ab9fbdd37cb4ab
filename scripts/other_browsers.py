"""Firefox and WebKitGTK under WebDriver. Each driver is named, so Selenium downloads nothing."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver

from .system_tools import from_conda_forge, from_debian


class MissingBrowserError(Exception):
    """Says what to install."""


@contextmanager
def firefox() -> Iterator[WebDriver]:
    program = from_debian("firefox-esr", "firefox-esr") or shutil.which("firefox")
    driver = program and from_conda_forge("geckodriver")
    if not (program and driver):
        raise MissingBrowserError("Install Firefox, and geckodriver or micromamba to fetch it.")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        yield browser


@contextmanager
def webkit() -> Iterator[WebDriver]:
    driver = from_debian("WebKitWebDriver", "webkit2gtk-driver")
    xvfb = driver and from_debian("Xvfb", "xvfb")
    program = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    if not (driver and xvfb and program):
        raise MissingBrowserError("On Debian: sudo apt-get install webkit2gtk-driver xvfb")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(program)
    options.add_argument("--automation")
    with _screen(xvfb) as display:
        service = webdriver.WebKitGTKService(driver, env={**os.environ, "DISPLAY": display})
        with webdriver.WebKitGTK(options, service) as browser:
            yield browser


@contextmanager
def _screen(xvfb: str) -> Iterator[str]:
    """WebKitGTK has no headless mode."""
    command = [xvfb, "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()
