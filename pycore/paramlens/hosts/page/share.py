"""What the share dialog hands out: a link, an embed's address, an image and its alt text."""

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
from .view import view

SAVED_VERSION = "1"
"""Raise it when markup saved earlier would no longer look right. Such embeds then recompute."""
SAVED_SLOTS = ("headline", "total", "name", "bar", "notes")
PRERENDERED_PANELS = [view for view, feature in PANELS.items() if feature.prerendered]


def share(params: Params) -> dict[str, str]:
    """`Share` in static/js/types.d.ts."""
    try:
        link = Link.of(params)
        drawing = draw(link)
    except ModelError as error:
        return {"problem": str(error)}
    embed = link.subject() | link.presentation()
    name = (
        "paramlens"
        if link.view in OF_MANY_MODELS
        else link.model.nickname or link.model.name or "model"
    )
    return {
        "link": format_link(link.subject()),
        "embed": format_link(embed if _is_prerendered(link) else embed | {"saved": _saved(link)}),
        "svg": image.standalone(drawing, theme_of(link)),
        "title": drawing.title,
        "alt": drawing.alt,
        "filename": re.sub(r"[^\w.-]+", "-", f"{name}-{link.view}"),
    }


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
