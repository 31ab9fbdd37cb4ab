"""The Hub's driver outside the browser. huggingface_hub supplies the token and the connection.

Its own readers do not serve: they know no GGUF, and accept a whole file in place of a range.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.pool import ThreadPool
from threading import Event

from ... import __version__
from ...errors import quote
from ...model.model import Model
from ..checkpoints.folding import printable
from ..checkpoints.wording import in_bytes
from .address import parse
from .exchange import AT_ONCE, TIMED_OUT, Fetching, Get, Response
from .failures import Caller, HubError
from .reading import add_note, read

SLOWEST = 1_000
"""Bytes a second. A server that sends fewer would take hours over a long header."""

# huggingface_hub cannot be imported while one of its timeouts is not a whole number.
_timeouts = ("HF_HUB_DOWNLOAD_TIMEOUT", "HF_HUB_ETAG_TIMEOUT")
_hidden = {key: os.environ.pop(key) for key in _timeouts if not os.getenv(key, "0").isdecimal()}
try:
    from huggingface_hub import constants, get_session, get_token
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    from .local_cache import HubCache
finally:
    os.environ.update(_hidden)


def open_from_hub(text: str) -> Model:
    endpoint = (os.environ.get("HF_ENDPOINT") or constants.ENDPOINT).rstrip("/")
    address = parse(text, endpoint)
    cache, timeout = HubCache(address), _timeout()
    try:
        if constants.is_offline_mode():
            advice = "This model is not in the local cache."
            raise HubError("HF_HUB_OFFLINE is set, so we stay offline.", advice)
        if not endpoint.startswith(("http://", "https://")):
            raise HubError("HF_ENDPOINT must start with https:// or http://.")
        token = _token()
        fetching = read(address, Caller(endpoint, has_token=bool(token)), cache.answer)
        return _drive(fetching, token, timeout)
    except HubError as error:
        if not (model := cache.model()):
            raise
        add_note(model, f"{error.cause} This is counted from the files in the local Hub cache.")
        return model


def _token() -> str | None:
    token = None if constants.HF_HUB_DISABLE_IMPLICIT_TOKEN else get_token()
    if token and not (token.isascii() and token.isprintable()):
        raise HubError("Your Hub token has a character that no token has.", "Copy it again.")
    return token


def _timeout() -> float:
    text = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "").strip()
    with suppress(ValueError):
        if 0 <= (seconds := float(text or 0)) < float("inf"):
            return min(seconds or constants.HF_HUB_DOWNLOAD_TIMEOUT, 86_400)
    raise HubError(f"HF_HUB_DOWNLOAD_TIMEOUT must be a number of seconds, not {quote(text)}.")


def _drive(fetching: Fetching[Model], token: str | None, timeout: float) -> Model:
    received = 0
    # Unlike an executor's, these threads do not hold up Ctrl-C.
    with ThreadPool(AT_ONCE) as pool:
        try:
            gets, doing = next(fetching)
            while True:
                with _progress(f"{doing}… {in_bytes(received)} so far"):
                    responses = _fetch_all(pool, gets, token, timeout)
                received += sum(len(response.body) for response in responses)
                gets, doing = fetching.send(responses)
        except StopIteration as done:
            model: Model = done.value
            return model


def _fetch_all(
    pool: ThreadPool, gets: list[Get], token: str | None, timeout: float
) -> list[Response]:
    """The connection's own timeout starts again at each byte, so check the rate here."""
    bodies, given_up = [bytearray() for _ in gets], Event()
    jobs = [(get, token, timeout, body, given_up) for get, body in zip(gets, bodies, strict=True)]
    responses = pool.starmap_async(_fetch, jobs, chunksize=1)
    window = 2 * timeout  # A redirect may be waited for, and then its target.
    while True:
        before = sum(map(len, bodies))
        responses.wait(window)
        if responses.ready():
            return responses.get()
        if sum(map(len, bodies)) - before < SLOWEST * window:
            given_up.set()
            return [Response(0, failure=TIMED_OUT)] * len(gets)


@contextmanager
def _progress(text: str) -> Iterator[None]:
    """A status line on a terminal's stderr, erased afterwards."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    line = printable(text, max(shutil.get_terminal_size().columns - 1, 20))
    print(line, end="\r", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print("\r" + " " * len(line), end="\r", file=sys.stderr, flush=True)


def _fetch(
    get: Get, token: str | None, timeout: float, body: bytearray, given_up: Event
) -> Response:
    headers = {"User-Agent": f"paramlens/{__version__}"}
    if token:  # The client drops this when it is redirected to another host.
        headers["Authorization"] = f"Bearer {token}"
    if get.range:
        headers |= {"Range": get.range, "Accept-Encoding": "identity"}
    try:
        with get_session().stream("GET", get.url, headers=headers, timeout=timeout) as response:
            if response.status_code == (206 if get.range else 200):
                for piece in response.iter_bytes():
                    body += piece
                    if len(body) > get.most or given_up.is_set():
                        break
            return Response(response.status_code, dict(response.headers), bytes(body))
    # The last two are how the client refuses a proxy's address.
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ImportError) as error:
        return Response(0, failure=_cause(error))


def _cause(error: Exception) -> str:
    """In our own words, because the error's may quote a proxy's password."""
    if isinstance(error, httpx.TimeoutException):
        return TIMED_OUT
    if "certificate" in str(error).lower():
        return "its certificate is not trusted (SSL_CERT_FILE names those that are)"
    if isinstance(error, httpx.ProxyError) or "proxy" in str(error).lower():
        return "the proxy refused, or is not one that we can use"
    if isinstance(error, httpx.TooManyRedirects):
        return "it redirects in a circle"
    return "" if isinstance(error, httpx.ConnectError) else "the connection broke"
