import pytest

from scripts.serving import files_in, serving
from scripts.views import build_sample_site


@pytest.fixture(scope="package")
def sample_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    build_sample_site(folder)
    with serving(files_in(folder, "/")) as server:
        yield f"{server.address}/"


@pytest.fixture
def browser_context_args(browser_context_args):
    return {**browser_context_args, "reduced_motion": "reduce"}
