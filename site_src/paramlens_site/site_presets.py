"""Make a site's own presets and default count as built in, while its pages are drawn."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from paramlens.sources import presets
from paramlens.sources.presets import Entry


@contextmanager
def using_presets(own: Mapping[str, Entry], default: str = "gpt2") -> Iterator[None]:
    before = presets.site_json
    entries = {name: entry._asdict() for name, entry in own.items()}
    _replace(json.dumps({"default": default, "presets": entries}).encode())
    try:
        yield
    finally:
        _replace(before)


def own_names() -> list[str]:
    return list(json.loads(presets.site_json)["presets"])


def _replace(site_json: bytes) -> None:
    if json.loads(site_json) == json.loads(presets.site_json):
        return
    presets.site_json, before = site_json, presets.DEFAULT
    # In the browser these never change, so any module may remember what it made of them.
    for name, module in list(sys.modules.items()):
        known = vars(module) if name.startswith("paramlens") else {}
        if known.get("DEFAULT") == before:
            known["DEFAULT"] = json.loads(site_json)["default"]
        for value in known.values():
            if hasattr(value, "cache_clear"):
                value.cache_clear()
