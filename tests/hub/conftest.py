import os

import pytest
from huggingface_hub import close_session, constants

from .fake_hub import FakeHub, Repo, serving, small_llama


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """With none of this machine's own tokens, cache or proxies."""
    for name in list(os.environ):
        if name.startswith(("HF_", "HUGGING")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "token"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    fake = FakeHub({"org/small": small_llama(), "org/empty": Repo({"README.md": b"Soon"})})
    with serving(fake) as fake.address, serving(fake) as fake.storage:
        monkeypatch.setenv("HF_ENDPOINT", fake.address)
        close_session()
        yield fake
    close_session()
