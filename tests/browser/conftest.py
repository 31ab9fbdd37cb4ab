import pytest
from playwright.sync_api import expect

from paramlens_site.build import build_site
from scripts.chromium import ARGUMENTS, ensure_chromium
from scripts.serving import files_in, serving

from .visitor import Visitor

SUB_PATH = "/some/project/"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return {**browser_type_launch_args, "executable_path": ensure_chromium(), "args": ARGUMENTS}


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args):
    """Requests that a service worker answers cannot be watched or held."""
    return {**browser_context_args, "service_workers": "block"}


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my site")
    build_site(folder)
    return folder


@pytest.fixture(scope="session")
def site(dist):
    with serving(files_in(dist, SUB_PATH)) as server:
        yield server.address + SUB_PATH


@pytest.fixture
def visitor(page, site):
    """Any error that the page's script throws fails the test, as does a breach of its policy."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda line: "Content Security" in line.text and errors.append(line.text))
    yield Visitor(page, site)
    assert errors == []
