"""A Hub on the loopback interface: its listings, redirects to storage, ranges and refusals."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from tests.checkpoints.files import CONFIG, header_of, llama

COMMIT = "c0ffee" + "0" * 34
TOKEN = "hf_madeUpForTests"
GIGANTIC = header_of({"model.embed_tokens.weight": ("F16", 250_000, 200_000)})
"""100 GB."""
CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "X-Error-Code, Content-Range",
}


@dataclass
class Repo:
    files: dict
    """Each name's bytes, or its first bytes and its size."""
    revision: str = "main"
    gated: bool = False
    private: bool = False
    branches: tuple = ()


def small_llama(shards=1, **options):
    tensors = list(llama().items())
    files = {"config.json": json.dumps(CONFIG).encode(), "README.md": b"# A model"}
    if shards == 1:
        return Repo(files | {"model.safetensors": header_of(dict(tensors))}, **options)
    where = {}
    for n in range(shards):
        name, held = f"model-{n + 1:05}-of-{shards:05}.safetensors", dict(tensors[n::shards])
        files[name] = header_of(held)
        where |= dict.fromkeys(held, name)
    files["model.safetensors.index.json"] = json.dumps({"weight_map": where}).encode()
    return Repo(files, **options)


@dataclass
class FakeHub:
    repos: dict = field(default_factory=dict)
    address: str = ""
    storage: str = ""
    """Where weights are redirected to, if anywhere."""
    ignores_ranges: bool = False
    interfere: object = lambda path: None
    """Returns a reply to give instead of the right one."""
    asked: list = field(default_factory=list)
    """Each request's path and headers."""
    sent: int = 0

    def reply(self, path, headers):
        """The status, the headers, and the body's first bytes and length."""
        self.asked.append((path, headers))
        if instead := self.interfere(path):
            return instead
        if stored := re.fullmatch(r"/stored/([^/]+/[^/]+)/(.+)", path):
            return self._file(self.repos[stored[1]].files[unquote(stored[2])], headers)
        if refs := re.fullmatch(r"/api/models/(.+)/refs", path):
            names = ["main", *self.repos[refs[1]].branches]
            body = json.dumps({"branches": [{"name": name} for name in names]}).encode()
            return 200, {}, body, len(body)
        listing = re.fullmatch(r"/api/models/(.+)/revision/([^/]+)()", path)
        name, revision, file = (listing or re.match(r"/(.+?)/resolve/([^/]+)/(.+)", path)).groups()
        repo = self.repos.get(name)
        is_trusted = headers.get("authorization") == f"Bearer {TOKEN}"
        if not repo or (repo.private and not is_trusted):
            return refusal(404, "RepoNotFound") if is_trusted else refusal(401)
        if unquote(revision) not in (repo.revision, COMMIT):
            return refusal(404, "RevisionNotFound")
        if listing:
            siblings = [{"rfilename": file} for file in repo.files]
            body = json.dumps({"sha": COMMIT, "gated": repo.gated, "siblings": siblings}).encode()
            return 200, {}, body, len(body)
        if repo.gated and not is_trusted:
            return refusal(403 if "authorization" in headers else 401, "GatedRepo")
        if unquote(file) not in repo.files:
            return refusal(404, "EntryNotFound")
        if self.storage and not file.endswith(".json"):
            return 302, {"Location": f"{self.storage}/stored/{name}/{file}"}, b"", 0
        return self._file(repo.files[unquote(file)], headers)

    def _file(self, held, headers):
        data, size = (held, len(held)) if isinstance(held, bytes) else held
        if "range" not in headers or self.ignores_ranges:
            return 200, {}, data, size
        start, last = map(int, re.findall(r"\d+", headers["range"]))
        if start >= size:
            return 416, {"Content-Range": f"bytes */{size}"}, b"", 0
        last = min(last, size - 1)
        described = {"Content-Range": f"bytes {start}-{last}/{size}"}
        return 206, described, data[start : last + 1], last + 1 - start


def refusal(status, code=None, **headers):
    return status, headers | ({"X-Error-Code": code} if code else {}), b"", 0


@contextmanager
def serving(hub):
    """It takes a proxy's requests too."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked = {name.lower(): value for name, value in self.headers.items()}
            status, headers, start, length = hub.reply(urlsplit(self.path).path, asked)
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in (CORS | headers | {"Content-Length": length}).items():
                    self.send_header(name, value)
                self.end_headers()
                for at in range(0, length, 2**16):
                    piece = start[at : at + 2**16].ljust(min(2**16, length - at), b"\0")
                    hub.sent += self.wfile.write(piece)

        def log_message(self, *arguments):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
