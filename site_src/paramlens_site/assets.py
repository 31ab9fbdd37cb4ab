"""What stands beside the pages. With a hash in each path, new HTML never meets an old script."""

from pathlib import Path
from typing import Any, NamedTuple

from paramlens.architecture.settings import MAIN_SWITCHES

from .cache import fingerprint
from .errors import Progress
from .prerender import gallery_scripts
from .runtime.payloads import payload_scripts


class Assets(NamedTuple):
    files: dict[str, str]
    """By path from the site's root."""
    paths: dict[str, Any]
    """What a page needs to find them: `Assets` in static/js/types.d.ts."""
    payloads: dict[str, str]
    """The engine's scripts, for the page that is one file."""


def site_assets(packages: Path, progress: Progress) -> Assets:
    payloads = payload_scripts(packages, progress)
    paths = {name: f"assets/{name}-{_hash(script)}.js" for name, script in payloads.items()}
    files = {paths[name]: script for name, script in payloads.items()}
    models = gallery_scripts()
    folder = f"assets/models-{_hash(*models.values())}"
    files |= {f"{folder}/{name}.js": script for name, script in models.items()}
    gallery = {"folder": folder, "names": list(models), "keys": ["model", *MAIN_SWITCHES]}
    return Assets(files, {"payloads": paths, "gallery": gallery}, payloads)


def _hash(*texts: str) -> str:
    return fingerprint(*(text.encode() for text in texts))
