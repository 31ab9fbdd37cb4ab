"""The three pages. Each holds its own styles, script and first figure; the engine is apart."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from paramlens.architecture.families import all_families
from paramlens.architecture.settings import MAIN_SWITCHES, SETTINGS
from paramlens.page.images import WITH_AN_IMAGE
from paramlens.page.link import MAIN_FIELDS, USUAL_CONTROLS
from paramlens.page.panels import PANELS
from paramlens.page.view import complete_view
from paramlens.sources.config_text import LARGEST_BYTES
from paramlens.sources.presets import DEFAULT, preset
from paramlens.views.palette import PALETTE
from paramlens.views.table import table_html

from . import gallery
from .bundle import bundle
from .guide import render_guide
from .prerender import SIZES, figures_only, page_states


def render_pages(
    packages: Path, payloads: Mapping[str, str], assets: Mapping[str, Any]
) -> dict[str, str]:
    """`assets` says where the pages find what is beside them; paramlens.html holds `payloads`."""
    environment = _environment(packages)
    guide = render_guide()
    states = page_states(guide.models)
    index = environment.get_template(
        "index.html",
        globals={
            "styles": bundle(packages, "css/index.css"),
            "whole_table": table_html(preset(DEFAULT).inventory),
            "guide": guide.html,
            "states": states,
            "cards": gallery.cards(),
            "featured": len(gallery.FEATURED),
            "legend": gallery.legend(),
            "families": all_families(),
            "largest_config": LARGEST_BYTES,
        },
    )
    return {
        "index.html": index.render(assets=assets, inline_payloads=[]),
        "paramlens.html": index.render(assets={}, inline_payloads=payloads.values()),
        "embed.html": environment.get_template("embed.html").render(
            styles=bundle(packages, "css/embed.css"), states=figures_only(states), assets=assets
        ),
        "licences.txt": _licences(),
    }


def _environment(packages: Path) -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.globals |= {
        "view": complete_view(preset(DEFAULT)),
        "settings": SETTINGS,
        "main_switches": MAIN_SWITCHES,
        "main_fields": MAIN_FIELDS,
        "sizes": [preset(name) for name in SIZES],
        "palette": PALETTE,
        "shareable": WITH_AN_IMAGE,
        "usual_controls": USUAL_CONTROLS,
        "site": {"title": "Paramlens", "base_url": "", "posts": []},
        "panels": [name for name in PANELS if find_spec(f"paramlens.page.panels.{name}")],
        "script": bundle(packages, "js/main.js"),
        "licences": _licences(),
    }
    return environment


def _licences() -> str:
    folder = Path(__file__).parent / "licences"
    names = ("notice", "paramlens", "pyodide", "cpython")
    texts = [(folder / f"{name}.txt").read_text(encoding="utf-8") for name in names]
    return f"\n{'-' * 72}\n\n".join(texts)
