"""The HTML that puts a figure in someone else's page, and the height of its frame."""

import re
from math import ceil

from ...features.registry import MAIN_VIEW, VIEWS
from ...model.settings import SETTINGS, Switch
from ...render.controls import series_of
from ...render.markup import el
from ...render.svg import text_width
from ...sources.presets import entries
from .link import Link
from .panels import draw_panel
from .view import View, view

ANY_SITE = "https://you.example/paramlens/"
"""The page puts the site's own address in its place."""
SANDBOX = "allow-scripts allow-popups allow-popups-to-escape-sandbox allow-downloads"
COLUMN = 296
"""Inside a frame 320 px wide, where a figure is tallest."""
FOOTER, HEADING, ROUTING = 50, 112, 68
SIZES_ROW, SWITCH_ROW, FIELD_ROW, OPTION_ROW, TABLE_ROW = 36, 36, 60, 46, 34
UNSEEN = re.compile(r"<(svg|select|pre)\b.*?</\1>|<details(?![^>]* open)[^>]*>.*?</details>", re.S)


def snippet(folder: str, page: str, title: str, height: int, sandboxed: bool = True) -> str:
    """`folder` is the address of `page` and resize.js."""
    frame = el(
        "iframe",
        src=folder + page,
        title=title,
        sandbox=SANDBOX if sandboxed else None,
        width="100%",
        height=height,
        style="border:0;border-radius:6px",
        loading="lazy",
        data_paramlens=True,
    )
    return f"{frame}\n{el('script', src=f'{folder}resize.js', defer=True)}"


def frame_height(link: Link) -> int:
    """An estimate, in px. The figure stretches or squeezes to it: see static/css/frame.css."""
    feature, drawn = VIEWS[link.view], view(link.model)
    height = FOOTER + feature.height + _controls(link, drawn)
    if not (feature.of_many_models or feature.has_own_total):
        notes = re.findall("<li.*?</li>", drawn["slots"]["notes"])
        height += HEADING + sum(_text(note, 12) + 4 for note in notes)
        height += _text(drawn["slots"]["name"], 11) - 16
        height += max(0, _text(drawn["slots"]["headline"], 17) - 75)
    if link.view == MAIN_VIEW:
        height += ROUTING * bool(link.model.inventory.routing)
        height += 36 * ("crowded" in drawn["slots"]["bar"])
    else:
        height += _panel(link)
    return 10 * ceil(height / 10)


def _controls(link: Link, drawn: View) -> float:
    shown = link.shown_controls()
    settings = [SETTINGS[key] for key in shown if key in drawn["fields"]]
    switches = sum(isinstance(setting, Switch) for setting in settings)
    sizes = [entries()[name] for name in series_of(link.model.name) if "sizes" in shown]
    across = sum(text_width(size.size, 14) + 12 for size in sizes)
    return (
        SIZES_ROW * ceil((across + text_width(sizes[0].series, 12)) / COLUMN if sizes else 0)
        + SWITCH_ROW * ceil(switches / 2)
        + FIELD_ROW * ceil((len(settings) - switches) / 2)
        + 24 * bool(settings or sizes)
    )


def _panel(link: Link) -> float:
    """What varies with the model: options, sentences, rows, and drawings that keep their shape."""
    narrow, wide = (draw_panel(link.model, link.options(n)) for n in (True, False))
    body, controls = narrow.get("body", ""), narrow["controls"]
    has_options = "options" in link.shown_controls()
    shapes = re.findall(r"aspect-ratio:([\d.]+)/([\d.]+)", body)
    body = UNSEEN.sub("", body)
    rows = UNSEEN.sub("", wide.get("body", "")).count("<tr")
    sentences = re.findall(r"<(p|h3|h4|li)\b([^>]*)>(.*?)</\1>", body, flags=re.DOTALL)
    choices = len(re.findall("<(?:button|select|input)", controls))
    return (
        OPTION_ROW * (ceil(choices / 2.5) + body.count('class="chip" aria-pressed')) * has_options
        + sum(_text(html, 18 if "takeaway" in kind else 14) for _, kind, html in sentences)
        + TABLE_ROW * rows
        + 56 * body.count('class="strip"')
        + sum(COLUMN * float(down) / float(across) for across, down in shapes)
        + 14 * body.count("<button") * ('class="picture narrow close"' in body)
        + 120 * ('class="tokenizer ' in body)
    )


def _text(html: str, size: int) -> float:
    width = text_width(re.sub("<[^>]*>", "", html), size)
    return ceil(0.92 * width / COLUMN) * size * 1.45
