"""Shapes of one family that fit a budget. Start at `search.design`; see docs/planning.md."""

from collections.abc import Collection

from ...model.model import Model
from ...model.settings import SETTINGS
from ...render.options import Options
from .. import Feature


def _why_unused(model: Model, options: Options, key: str, written: Collection[str]) -> str:
    from .panel import shaped_like

    pinned = key.partition(".")[2]
    if (
        pinned in SETTINGS
        and pinned not in (like := shaped_like(model, options)).blueprint.settings
    ):
        return f"{like.family.title} has no such setting"
    return ""


FEATURE = Feature(
    "design",
    command="shapes that fit a budget",
    view="design",
    height=340,
    title="Design",
    section="plan",
    summary="Shapes that fit a budget of parameters.",
    options=("budget", "count", "like", "trainer", *SETTINGS),
    why_unused=_why_unused,
)
