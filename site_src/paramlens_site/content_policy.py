"""Each page's content security policy. It lets the page run the scripts that it was built with.

It is a meta tag, because a static host sets no headers for us, and a file has none.
"""

import base64
import hashlib
import re
from collections.abc import Iterator, Sequence
from html import escape

HUB = ("https://huggingface.co", "https://*.huggingface.co", "https://*.hf.co")
"""The Hub, and the hosts that it redirects a file's bytes to."""
_HERE = ("'self'", "file:")
_SCRIPT = re.compile(r"<script\b([^>]*)>", re.IGNORECASE)
_SCRIPT_END = re.compile(r"</script", re.IGNORECASE)
_SOURCE = re.compile(r"""(?:^|\s)src\s*=\s*["']?(?:((?:https?:)?//[\w.:-]+))?""", re.IGNORECASE)
_START = re.compile(r"<meta charset[^>]*>|<head\b[^>]*>(?!\s*<meta charset)", re.IGNORECASE)
_TAG = re.compile(r'<meta http-equiv="Content-Security-Policy" content="[^"]*">', re.IGNORECASE)


def with_policy(html: str, trusted: Sequence[str] = ()) -> str:
    """`trusted` hosts may supply scripts and be contacted. A page's own policy is left alone."""
    start = _START.search(html)
    if not start or _TAG.search(html):
        return html
    policy = escape(_policy(html, trusted), quote=False)
    tag = f'\n<meta http-equiv="Content-Security-Policy" content="{policy}">'
    return html[: start.end()] + tag + html[start.end() :]


def allowing(addition: str, html: str) -> str:
    """`html`, whose policy also lets the scripts in `addition` run."""
    more = " ".join(["script-src", *_hashes(addition)])
    return _TAG.sub(lambda tag: tag[0].replace("script-src", more), html)


def integrity(content: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(content).digest()).decode()


def _hashes(html: str) -> Iterator[str]:
    for script in _SCRIPT.finditer(html):
        if not _SOURCE.search(script[1]) and (end := _SCRIPT_END.search(html, script.end())):
            # A browser hashes the text after it has made every line end alike.
            text = html[script.end() : end.start()].replace("\r\n", "\n").replace("\r", "\n")
            yield f"'{integrity(text.encode())}'"


def _policy(html: str, trusted: Sequence[str]) -> str:
    named = [found[1] for tag in _SCRIPT.findall(html) if (found := _SOURCE.search(tag))]
    hosts = [*trusted, *(host.removeprefix("//") for host in named if host)]
    # 'self' is unreliable in a sandboxed frame. Where no tag names a file, it is not needed:
    # 'strict-dynamic' lets the scripts that are in the page load others.
    files = [*_HERE, *hosts] if named else ["'strict-dynamic'"]
    # An author's post may show pictures, videos and fonts from anywhere. None of them runs here.
    shown = [*_HERE, "https:", *hosts]
    directives = {
        "default-src": [*shown, "data:", "blob:"],
        "script-src": [*files, "'wasm-unsafe-eval'", *_hashes(html)],
        "style-src": [*shown, "'unsafe-inline'"],
        "connect-src": ["'self'", *HUB, *hosts],
        "worker-src": ["'self'", "blob:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
    }
    return "; ".join(" ".join([name, *dict.fromkeys(s)]) for name, s in directives.items())
