"""A loopback web server that behaves as GitHub Pages does, for tests and benchmarks."""

import gzip
import mimetypes
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PACKET = 16_384


class Server:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.address = ""
        self.files = dict(files)
        """What is served. Change it to deploy."""
        self.sent: list[tuple[str, int]] = []
        """Each path that was served, and its compressed size."""
        self.cut_off: set[str] = set()
        """Paths whose download ends halfway."""
        self.reachable = True
        self.failure = 0
        """If set, the status of every answer."""
        self.max_age = 600
        self.bytes_per_second = 0
        """Shared by all connections; 0 is no limit."""
        self._line = threading.Lock()

    def wait_for_line(self, size: int) -> None:
        if self.bytes_per_second:
            with self._line:
                time.sleep(size / self.bytes_per_second)


def files_in(folder: Path, prefix: str) -> dict[str, bytes]:
    found = (path for path in folder.rglob("*") if path.is_file())
    return {prefix + path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


@cache
def _packed(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=6)


@contextmanager
def serving(files: Mapping[str, bytes]) -> Iterator[Server]:
    """Serve each path in `files`, gzipped when first asked for, on a port of its own."""
    site = Server(files)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            path = self.path.partition("?")[0]
            path += "index.html" * path.endswith("/")
            if not site.reachable:
                return
            if site.failure or path not in site.files:
                self.send_error(site.failure or 404)
                return
            body = _packed(site.files[path])
            site.sent.append((path, len(body)))
            self.send_response(200)
            self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "text/plain")
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", f"max-age={site.max_age}")
            self.end_headers()
            body = body[: len(body) // 2] if path in site.cut_off else body
            with suppress(ConnectionError):  # A page may close in the middle of a download.
                for start in range(0, len(body), PACKET):
                    site.wait_for_line(len(body[start : start + PACKET]))
                    self.wfile.write(body[start : start + PACKET])

        def log_message(self, *arguments: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        site.address = f"http://127.0.0.1:{server.server_port}"
        try:
            yield site
        finally:
            server.shutdown()
