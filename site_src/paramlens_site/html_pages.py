"""The visualiser's three pages, and the lesson's. Each holds its first figure.

index.html fetches its script meanwhile. The embed holds its own, so that it is one request, and
paramlens.html holds the engine too.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from paramlens.features.count.table import table_html
from paramlens.hosts.page.link import MAIN_FIELDS, USUAL_CONTROLS, control_names
from paramlens.hosts.page.panels import ALL_PANELS, PANELS
from paramlens.hosts.page.view import complete_view
from paramlens.model.settings import MAIN_SWITCHES, SETTINGS
from paramlens.render.controls import setting_field, size_picker
from paramlens.sources.config_text import LARGEST_BYTES
from paramlens.sources.links import LONGEST_TITLE
from paramlens.sources.presets import DEFAULT, entries, preset

from . import gallery
from .assets import Assets, hashed_path
from .bundle import bundle
from .folder.site import Site
from .lesson import lesson_page, read_lesson
from .page import Page
from .prerender import FOR_EMBEDS, page_stops, slider_script
from .stops import Stops
from .templating import Templates


def render_pages(
    site: Site, templates: Templates, packages: Path, assets: Assets
) -> tuple[dict[str, str], str]:
    """The pages and index.html's script, by path; and the path of that script."""
    templates.environment.globals |= {
        "view": complete_view(preset(DEFAULT)),
        "settings": SETTINGS,
        "main_switches": MAIN_SWITCHES,
        "main_fields": MAIN_FIELDS,
        "setting_field": setting_field,
        "size_picker": size_picker,
        "control_names": control_names,
        "usual_controls": USUAL_CONTROLS,
        "panels": PANELS,
        "all_panels": ALL_PANELS,
        "early_script": bundle(packages, "js/early.js"),
        "frame_script": bundle(packages, "js/frame.js"),
        "licences": licences(packages),
    }
    stops, embed_stops = page_stops()
    title = f"{site.title}: where a language model’s parameters live"
    place = {"page": Page(site.visualiser, title, site.description), "root": ""}
    index = place | {
        "styles": bundle(packages, "css/index.css"),
        "whole_table": table_html(preset(DEFAULT).inventory),
        "preset_count": len(entries()),
        "legend": gallery.legend(),
        "longest_title": LONGEST_TITLE,
        "largest_config": LARGEST_BYTES,
    }
    later_styles = bundle(packages, "css/later.css")
    script = _script(packages, assets.paths, stops, later_styles)
    path = hashed_path("page", script)
    lesson = read_lesson()
    held = {"sliders": assets.paths["sliders"] | {"path": ""}}
    for_embeds = assets.paths | {"gallery": assets.paths["gallery"] | {"subfolder": FOR_EMBEDS}}
    return {
        path: script,
        **lesson_page(lesson, templates, packages, assets.paths["payloads"], site.visualiser),
        site.visualiser: templates.render(
            "index.html", **index, script_path=path, inline_payloads=[]
        ),
        "paramlens.html": templates.render(
            "index.html",
            **index,
            script_path="",
            script=f"{slider_script()};{_script(packages, held, stops, later_styles)}",
            inline_payloads=assets.payloads.values(),
            lesson=lesson,
            lesson_styles=bundle(packages, "css/lesson.css") + lesson.figure_styles,
            lesson_script=bundle(packages, "js/steps.js"),
        ),
        "embed.html": templates.render(
            "embed.html",
            **place,
            styles=bundle(packages, "css/embed.css"),
            script_path="",
            script=_script(packages, for_embeds, embed_stops, ""),
        ),
        "licences.txt": licences(packages),
    }, path


def _script(packages: Path, assets: Mapping[str, Any], stops: Stops, styles: str) -> str:
    """See `Prepared` in static/js/types.d.ts. It is safe inside a script element."""
    prepared = {"assets": assets, "stops": stops.as_json(), "styles": styles}
    text = json.dumps(prepared, separators=(",", ":"))
    safe = re.sub("<(?=!--|/?script)", r"\\u003c", text, flags=re.IGNORECASE)
    return f"self.paramlensStart=()=>{{const prepared={safe};{bundle(packages, 'js/main.js')}}}"


def licences(packages: Path) -> str:
    folder = Path(__file__).parent / "licences"
    names = ("notice", "paramlens", "pyodide", "cpython")
    texts = [(folder / f"{name}.txt").read_text(encoding="utf-8") for name in names]
    texts.append((packages / "dompurify/LICENSE").read_text(encoding="utf-8"))
    return f"\n{'-' * 72}\n\n".join(texts)
