"""What `hf:org/name@revision`, or an address copied from the Hub, points to."""

import re
from typing import NamedTuple, NoReturn

from ..checkpoints.protocol import refuse, shown

HUB = "https://huggingface.co"
MAIN = "main"
LONGEST = 2_000
_HOST = r"(?:https?://)?(?:www\.)?(?:huggingface\.co|hf\.co)(?:/|$)"
_NAME = r"\w[\w.-]{0,95}"
_REVISION = r"(refs/(?:pr|convert)/[^/]+|[^/]*)/?(.*)"
_FILE = r"\.(json|safetensors|gguf|bin|pth?|ckpt)$"
_FILE_PAGES = ("tree", "blob", "resolve", "raw", "blame", "commit")
_NOT_MODELS = ("datasets", "spaces", "collections", "papers", "docs", "blog", "buckets")


class Address(NamedTuple):
    repo: str
    revision: str = MAIN
    folder: str = ""
    """Empty, or ending in a slash."""
    file: str = ""
    quantisation: str = ""
    """As in llama.cpp's and Ollama's org/name:Q4_K_M."""

    def __str__(self) -> str:
        return self.repo if self.revision == MAIN else f"{self.repo}@{self.revision}"


def parse(text: str, endpoint: str = HUB) -> Address:
    """`endpoint` is a mirror, whose addresses are understood as well as the Hub's own."""
    text = text.strip().strip("\"'`<>")
    if len(text) > LONGEST or not text.isprintable():
        _refuse(text)
    if host := re.match(f"{_HOST}|{re.escape(endpoint)}/", text, re.IGNORECASE):
        repo, revision, path = _of_page(text[host.end() :])
    elif re.match(r"https?://", text, re.IGNORECASE):
        refuse(
            f"{shown(text)} is not on the Hugging Face Hub. "
            "Download the config.json or the checkpoint, and give that."
        )
    else:
        is_uri = text.lower().startswith("hf://")
        repo, revision, path = _of_name(re.sub(r"(?i)^hf:(//)?\s*", "", text), is_uri)
    repo, _, quantisation = repo.partition(":")
    if repo.partition("/")[0] in _NOT_MODELS:
        refuse(f"{shown(text)} is among the Hub's {repo.partition('/')[0]}, and is not a model.")
    repo, path = repo.removesuffix(".git"), path.strip("/")
    if not re.fullmatch(f"{_NAME}(/{_NAME})?", repo, re.ASCII) or not stays_inside(revision):
        _refuse(text)
    if not stays_inside(path):
        _refuse(text)
    folder, slash, file = path.rpartition("/")
    if not re.search(_FILE, file, re.IGNORECASE):
        folder, slash, file = path, "/" * bool(path), ""
    return Address(repo, revision or MAIN, folder + slash, file, quantisation)


def stays_inside(path: str) -> bool:
    """Whether it is safe to join to an address or to a folder."""
    return path.isprintable() and not re.search(r"(^|/)\.\.?(/|$)|^/|\\|^\w:", path)


def _unescaped(text: str) -> str:
    return re.sub(
        r"(%[0-9A-Fa-f]{2})+",
        lambda found: bytes.fromhex(found[0].replace("%", "")).decode(errors="replace"),
        text,
    )


def _of_name(text: str, is_uri: bool) -> tuple[str, str, str]:
    """org/name/path@revision, or huggingface_hub's hf://org/name@revision/path."""
    name, _, revision = text.removeprefix("models/").partition("@")
    parts = name.strip("/").split("/")
    owned = 1 if len(parts) == 2 and re.search(r"/(config\.json|model\.\w+)$", name) else 2
    path = "/".join(parts[owned:])
    if not path and (is_uri or re.search(_FILE, revision)):
        revision, path = _revision_and_path(revision)
    return "/".join(parts[:owned]), _unescaped(revision), path


def _of_page(text: str) -> tuple[str, str, str]:
    text, _, query = text.partition("#")[0].partition("?")
    parts = text.strip("/").split("/")
    # The oldest models have no owner: /gpt2/tree/main.
    owned = 1 if len(parts) > 2 and parts[1] in _FILE_PAGES and parts[2] not in _FILE_PAGES else 2
    page, *rest = parts[owned:] or [""]
    revision, path = _revision_and_path("/".join(rest)) if page in _FILE_PAGES else ("", "")
    if page != "tree" and not re.search(_FILE, path, re.IGNORECASE):
        path = ""  # Such as the README's page, which stands for the model.
    if chosen := re.search(r"(?:^|&)show_file_info=([^&]+)", query):
        path = chosen[1]
    return "/".join(parts[:owned]), _unescaped(revision), _unescaped(path)


def _revision_and_path(text: str) -> tuple[str, str]:
    return re.findall(_REVISION, text)[0]  # type: ignore[no-any-return]


def _refuse(text: str) -> NoReturn:
    refuse(
        f"{shown(text)} does not name a model on the Hub. "
        "Write its owner and name, as in openai-community/gpt2, or paste its address."
    )
