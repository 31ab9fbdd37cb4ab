"""What the share dialog hands out: a link, an embed's snippet, an image and its alt text."""

import json
import re
from typing import Any

from ...errors import ModelError
from ...render import svg as image
from ...render import words
from ...sources.links import Params, deflated, format_link
from .images import draw, theme_of
from .link import OF_MANY_MODELS, Link
from .panels import PANELS, draw_panel
from .snippet import ANY_SITE, frame_height, snippet
from .view import view

SAVED_VERSION = "1"
"""Raise it when markup saved earlier would no longer look right. Such embeds then recompute."""
SAVED_SLOTS = ("headline", "total", "name", "bar", "notes", "sizes")
PRERENDERED_PANELS = [view for view, feature in PANELS.items() if feature.prerendered]


def share(params: Params) -> dict[str, str]:
    """`Share` in static/js/types.d.ts."""
    try:
        link = Link.of(params)
        drawing = draw(link)
    except ModelError as error:
        return {"problem": str(error)}
    # With no theme at all, resize.js would overrule the reader's.
    theme = {"theme": link.theme} if params.get("theme") else {}
    saved = {} if _is_prerendered(link) else {"saved": _saved(link)}
    embed = format_link(link.subject() | link.presentation() | theme | saved)
    return {
        "link": format_link(link.subject()),
        "embed": embed,
        "snippet": snippet(ANY_SITE, f"embed.html#{embed}", drawing.title, frame_height(link)),
        "svg": image.standalone(drawing, theme_of(link)),
        "title": drawing.title,
        "alt": drawing.alt,
        "filename": re.sub(r"[^\w.]+", "-", f"{_file_stem(link)}-{link.view}").strip("-."),
    }


def _file_stem(link: Link) -> str:
    if link.view in OF_MANY_MODELS:
        return "paramlens"
    title = link.model.title.removeprefix("your ").removesuffix(".gguf").lower()
    return link.model.nickname or link.model.name or title


def _is_prerendered(link: Link) -> bool:
    plain = link.view in ("bar", *PRERENDERED_PANELS) and not link.view_options
    plain = plain and not link.model.nickname
    return plain and bool(link.model.name) and not words.is_custom(link.model)


def _saved(link: Link) -> str:
    """What an embed needs to show this figure with no engine. static/js/saved.js reads it."""
    drawn, shown = view(link.model), link.shown_controls()
    slots = [name for name in SAVED_SLOTS if name != "bar" or link.view == "bar"]
    saved: dict[str, Any] = {
        "of": link.subject(),
        "total": drawn["total"],
        "size": drawn["size"],
        "slots": {name: drawn["slots"][name] for name in slots},
        "fields": {
            key: field if key in shown else {"text": field["text"]}
            for key, field in drawn["fields"].items()
        },
    }
    if link.view != "bar":
        wide, narrow = (draw_panel(link.model, link.options(n)) for n in (False, True))
        saved["panels"] = [wide] if wide == narrow else [wide, narrow]
    text = json.dumps(saved, separators=(",", ":"))
    return f"{SAVED_VERSION}.{deflated(text.encode())}"
