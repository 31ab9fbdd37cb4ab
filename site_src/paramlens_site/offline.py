"""What lets a hosted site work with no network and be installed: a service worker, a manifest."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote as url_quote

from paramlens.render.palette import PALETTE

from .bundle import bundle
from .cache import fingerprint
from .content_policy import integrity, with_policy
from .folder.site import Site
from .output import Files
from .page import Page
from .raster import cached_png
from .templating import Templates

SERVICE_WORKER = "service-worker.js"
MANIFEST = "manifest.webmanifest"
ICONS = {192: "icon-192.png", 512: "icon-512.png"}
REPLACEABLE = (MANIFEST, *ICONS.values())
ROOT_MARK = "/.site-root/"
TOO_LARGE_TO_KEEP = ("paramlens.html",)


def app_files(site: Site) -> Files:
    manifest = {
        "name": site.title,
        "description": site.description,
        "start_url": "./",
        "display": "standalone",
        "background_color": "#ffffff",
        "icons": [
            {"src": name, "sizes": f"{size}x{size}", "type": "image/png", "purpose": "any maskable"}
            for size, name in ICONS.items()
        ],
    }
    drawn = {name: _icon(size) for size, name in ICONS.items()}
    return {MANIFEST: json.dumps(manifest, indent=1), **drawn}


def service_worker(
    site: Site, files: Files, paths: Mapping[str, Any], templates: Templates, packages: Path
) -> str:
    """`files` is the finished site; `paths` are those of `Assets`."""
    contents = {name: c.encode() if isinstance(c, str) else c for name, c in sorted(files.items())}
    at_once = [*paths["payloads"].values(), paths["figures"], paths["page"], paths["catalogue"]]
    at_once.append(paths["sliders"]["path"])
    at_once += [name for name in files if name.startswith("assets/") and name.endswith(".css")]
    pages = {site.visualiser: paths["page"], "embed.html": paths["payloads"]["library"]}
    pages.setdefault("index.html", site.visualiser)  # A home page of posts forwards links to it.
    # A site's own page of this name has no mark, and is kept once it has been read.
    if pages["embed.html"].encode() in contents["learn.html"]:
        pages["learn.html"] = pages["embed.html"]
    notice = Page("offline.html", "Offline", site.description)
    deployment = {
        "version": fingerprint(*map(str.encode, contents), *contents.values()),
        "assets": {path: integrity(contents[path]) for path in at_once},
        "pages": pages,
        "others": [
            url_quote(name)
            for name in contents
            if not name.startswith("assets/") and name not in (*pages, *TOO_LARGE_TO_KEEP)
        ],
        "offlinePage": with_policy(templates.render("offline.html", page=notice, root=ROOT_MARK)),
        "rootMark": ROOT_MARK,
    }
    script = bundle(packages, "service-worker/main.js")
    return f"const deployment={json.dumps(deployment, separators=(',', ':'))};{script}"


def _icon(size: int) -> bytes:
    """The bar, within the circle that a launcher may crop it to."""
    parts = (("embeddings", 4, 5), ("attention", 9.5, 3), ("ffn", 13, 7))
    bar = "".join(
        f'<rect x="{x}" y="8" width="{width}" height="8" fill="{PALETTE[key].light}"/>'
        for key, x, width in parts
    )
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}" '
        f'viewBox="0 0 24 24"><rect width="24" height="24" fill="#fff"/>{bar}</svg>'
    )
    return cached_png(svg)
