"""What stands beside the pages. With a hash in each path, new HTML never meets an old script."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from paramlens.hosts.page.share import PRERENDERED_PANELS
from paramlens.model.settings import MAIN_SWITCHES
from paramlens.render.controls import SIZES
from paramlens.sources.presets import DEFAULT, entries, preset

from .bundle import bundle
from .cache import fingerprint
from .errors import Progress
from .gallery import catalogue_script
from .prerender import gallery_scripts, slider_script
from .runtime.payloads import payload_scripts


class Assets(NamedTuple):
    files: dict[str, str]
    """By path from the site's root."""
    paths: dict[str, Any]
    """What a page needs to find them: `assets` in static/js/types.d.ts."""
    payloads: dict[str, str]
    """The engine's scripts and the catalogue, for the page that is one file."""


def figure_assets(packages: Path, progress: Progress) -> Assets:
    """The engine, and the script that brings figures in an article alive."""
    payloads = payload_scripts(packages, progress)
    paths = {name: hashed_path(name, script) for name, script in payloads.items()}
    files = {paths[name]: script for name, script in payloads.items()}
    script = f"{{const payloadPaths={json.dumps(paths)};{bundle(packages, 'js/article.js')}}}"
    path = hashed_path("figures", script)
    return Assets(files | {path: script}, {"payloads": paths, "figures": path}, payloads)


def site_assets(packages: Path, progress: Progress, kept: Sequence[str] | None = None) -> Assets:
    """Of the presets, only those that are `kept` are drawn ahead. The engine draws the others."""
    files, paths, payloads = figure_assets(packages, progress)
    always = (preset(DEFAULT).name, *SIZES)
    names = [name for name in entries() if kept is None or name in (*kept, *always)]
    scripts = gallery_scripts(names, progress)
    folder = f"assets/models-{_hash(*scripts.values())}"
    files |= {f"{folder}/{name}.js": script for name, script in scripts.items()}
    gallery = {
        "folder": folder,
        "subfolder": "",
        "names": [name for name in names if name not in SIZES],
        "keys": ["model", *MAIN_SWITCHES],
        "panels": PRERENDERED_PANELS,
        "apart": sorted({name.rpartition("/")[0] for name in scripts if name.count("/") == 2}),
    }
    # Other people's pages name this one, so it has no hash.
    files["resize.js"] = bundle(packages, "js/resize.js")
    sanitizer = (packages / "dompurify/dist/purify.min.js").read_text(encoding="utf-8")
    sanitizer = sanitizer.partition("//# sourceMappingURL")[0]
    path = hashed_path("sanitizer", sanitizer)
    files[path] = sanitizer
    catalogue = catalogue_script()
    paths = paths | {"catalogue": hashed_path("catalogue", catalogue)}
    files[paths["catalogue"]] = catalogue
    sliders = slider_script()
    paths["sliders"] = {
        "names": [preset(DEFAULT).name, *SIZES],
        "path": hashed_path("sliders", sliders),
    }
    files[paths["sliders"]["path"]] = sliders
    inline = {"catalogue": catalogue, **payloads}
    return Assets(files, paths | {"gallery": gallery, "sanitizer": path}, inline)


def hashed_path(name: str, script: str) -> str:
    return f"assets/{name}-{_hash(script)}.js"


def _hash(*texts: str) -> str:
    return fingerprint(*(text.encode() for text in texts))
