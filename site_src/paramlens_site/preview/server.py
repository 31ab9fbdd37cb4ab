"""A web server for this machine only. Its pages reload after a build, and show its mistake."""

import errno
import mimetypes
import signal
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

from ..content_policy import allowing
from ..errors import BuildError, Progress
from ..file_names import on_disk
from ..folder.site import site_folder
from ..offline import SERVICE_WORKER
from ..scratch import scratch_folder
from ..templating import Templates
from .rebuilder import Rebuilder

LOOPBACK = "127.0.0.1"
FIRST_PORT = 8000
VERSION_PATH = "/.paramlens-version"
SCRATCH = "paramlens-preview-"
PAUSE_SECONDS = 0.25
NOTHING_YET = b'<!doctype html><meta charset="utf-8"><title>Paramlens</title>'
TYPES = {".js": "text/javascript", ".html": "text/html", ".css": "text/css"}
"""Windows answers from its registry, which may call a script plain text."""


class _Server(ThreadingHTTPServer):
    out: Path
    rebuilder: Rebuilder


def serve(
    folder: Path | None, port: int | None, progress: Progress, say: Callable[[str], None]
) -> None:
    """Until it is interrupted. With no `port`, on the first that is free."""
    folder = site_folder(folder) if folder else None
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the copy is removed.
    with _listen(port) as server, scratch_folder(Path(tempfile.gettempdir()), SCRATCH) as out:
        address = f"http://{LOOPBACK}:{server.server_port}/"
        server.out = out.resolve()
        server.rebuilder = rebuilder = Rebuilder(folder, server.out, address, progress)
        rebuilder.refresh()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            say(f"Open {address} (Ctrl+C stops it)")
            if rebuilder.outcome.mistake:
                say(rebuilder.outcome.mistake)
            while True:
                time.sleep(PAUSE_SECONDS)
                if rebuilder.refresh():
                    _, mistake, changed = rebuilder.outcome
                    say(mistake or "\n".join(f"Rebuilt {post}" for post in changed) or "Rebuilt.")
        finally:
            server.shutdown()


def _listen(port: int | None) -> _Server:
    for candidate in range(FIRST_PORT, FIRST_PORT + 20) if port is None else (port,):
        try:
            return _Server((LOOPBACK, candidate), _Handler)
        except (OSError, OverflowError) as error:
            cause = "it is in use" if getattr(error, "errno", 0) == errno.EADDRINUSE else error
    raise BuildError(f"Cannot serve on port {candidate}: {cause}. Choose another with --port.")


def _extended(page: bytes, addition: str) -> bytes:
    """The page keeps its policy, so that the preview blocks what the published page would."""
    return (allowing(addition, page.decode(errors="surrogateescape")) + addition).encode(
        errors="surrogateescape"
    )


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        path, mark, query = self.path.partition("?")
        # A page elsewhere could point a name of its own at this machine, and read the drafts.
        if self.headers.get("Host", LOOPBACK).split(":")[0] not in (LOOPBACK, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif path == VERSION_PATH:
            self._send(HTTPStatus.OK, "text/plain", self.server.rebuilder.outcome.version.encode())
        elif path == f"/{SERVICE_WORKER}":
            self.send_error(HTTPStatus.NOT_FOUND)  # It would outlive the preview, on this port.
        elif not path.endswith("/") and self._file(f"{path}/index.html"):
            self.send_response(HTTPStatus.FOUND)
            self.send_header("Location", f"/{path.lstrip('/')}/{mark}{query}")
            self.end_headers()
        else:
            self._send_file(path)

    def do_HEAD(self) -> None:
        self.do_GET()

    def _send_file(self, path: str) -> None:
        outcome = self.server.rebuilder.outcome  # Before the file, so that no reload is missed.
        file = self._file(path) or self._file(f"{path}/index.html") or self._file(f"{path}.html")
        status = HTTPStatus.OK if file else HTTPStatus.NOT_FOUND
        kind = TYPES.get(file.suffix) or mimetypes.guess_type(file)[0] if file else "text/html"
        file = file or self._file("/404.html")
        content = file.read_bytes() if file else NOTHING_YET
        if kind == "text/html":
            values = {"outcome": outcome, "version_path": VERSION_PATH}
            content = _extended(content, Templates(None).render("preview.html", **values))
        self._send(status, kind or "application/octet-stream", content)

    def _file(self, path: str) -> Path | None:
        with suppress(OSError, ValueError):
            file = on_disk(self.server.out, unquote(path).lstrip("/")).resolve()
            if file.is_relative_to(self.server.out) and file.is_file():
                return file
        return None

    def _send(self, status: HTTPStatus, kind: str, content: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind + "; charset=utf-8" * kind.startswith("text/"))
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-cache")
        with suppress(ConnectionError):  # A page may reload in the middle of a download.
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(content)

    def log_message(self, *arguments: object) -> None:
        pass
