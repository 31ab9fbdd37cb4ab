"""The visualiser's three pages. Each holds its styles, script and first figure, but no engine."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from paramlens.architecture.families import all_families
from paramlens.architecture.settings import MAIN_SWITCHES, SETTINGS
from paramlens.page.images import WITH_AN_IMAGE
from paramlens.page.link import MAIN_FIELDS, USUAL_CONTROLS
from paramlens.page.panels import PANELS
from paramlens.page.view import complete_view
from paramlens.sources.config_text import LARGEST_BYTES
from paramlens.sources.presets import DEFAULT, preset
from paramlens.views.table import table_html

from . import gallery
from .bundle import bundle
from .folder.site import Site
from .guide import render_guide
from .page import Page
from .prerender import SIZES, figures_only, page_states
from .templating import Templates


def render_pages(
    site: Site,
    templates: Templates,
    packages: Path,
    payloads: Mapping[str, str],
    assets: Mapping[str, Any],
) -> dict[str, str]:
    """`assets` says where the pages find what is beside them; paramlens.html holds `payloads`."""
    templates.environment.globals |= {
        "view": complete_view(preset(DEFAULT)),
        "settings": SETTINGS,
        "main_switches": MAIN_SWITCHES,
        "main_fields": MAIN_FIELDS,
        "sizes": [preset(name) for name in SIZES],
        "shareable": WITH_AN_IMAGE,
        "usual_controls": USUAL_CONTROLS,
        "panels": [name for name in PANELS if find_spec(f"paramlens.page.panels.{name}")],
        "script": bundle(packages, "js/main.js"),
        "licences": _licences(),
    }
    guide = render_guide()
    states = page_states(guide.models)
    title = f"{site.title}: where a language model’s parameters live"
    place = {"page": Page("index.html", title, site.description), "root": ""}
    index = place | {
        "styles": bundle(packages, "css/index.css"),
        "whole_table": table_html(preset(DEFAULT).inventory),
        "guide": guide.html,
        "states": states,
        "cards": gallery.cards(),
        "featured": len(gallery.featured()),
        "legend": gallery.legend(),
        "families": all_families(),
        "largest_config": LARGEST_BYTES,
    }
    return {
        "index.html": templates.render("index.html", **index, assets=assets, inline_payloads=[]),
        "paramlens.html": templates.render(
            "index.html", **index, assets={}, inline_payloads=payloads.values()
        ),
        "embed.html": templates.render(
            "embed.html",
            **place,
            styles=bundle(packages, "css/embed.css"),
            states=figures_only(states),
            assets=assets,
        ),
        "licences.txt": _licences(),
    }


def _licences() -> str:
    folder = Path(__file__).parent / "licences"
    names = ("notice", "paramlens", "pyodide", "cpython")
    texts = [(folder / f"{name}.txt").read_text(encoding="utf-8") for name in names]
    return f"\n{'-' * 72}\n\n".join(texts)
