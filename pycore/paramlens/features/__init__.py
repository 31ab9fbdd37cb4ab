"""A folder for each feature, which declares itself as `FEATURE` in its `__init__.py`.

Hosts read every declaration, so that file imports the rest of its folder only inside functions.
"""

from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from ..model.model import Model
    from ..render.options import Options


class Feature(NamedTuple):
    name: str
    """Its folder, and its command if it has one."""
    command: str = ""
    """The line in `--help`. `command.py` then has `add_arguments(parser)` and `run(args)`."""

    view: str = ""
    """Its name in links: `view=costs`. `panel.py` then has `controls` and `body`."""
    title: str = ""
    """The heading of its panel in the page, and of any tab or link that leads there."""
    section: Literal["total", "explore", "compare", "plan"] | None = None
    """The place that has that panel: behind a link beside the total, down Explore, or as a tab.
    A view with none is for articles and embeds alone."""
    summary: str = ""
    """A line that says what a tab is for."""
    settings: tuple[str, ...] = ()
    """The model's settings whose controls stand in its tab, and not in Explore."""
    needs: str = ""
    """If set, the panel shows only while the link has this key and no other."""
    controls: str = "options"
    """What an embed shows unless its link has `controls`."""
    height: int = 0
    """In a frame, the px that it needs besides its sentences, rows and controls."""
    has_image: bool = False
    """If so, `panel.py` has `drawing(model, options, theme)`."""
    prerendered: bool = False
    """Whether the build draws it for every preset, so that an embed of one needs no engine."""
    of_many_models: bool = False
    """If so, one model's headline and total are not shown above it."""
    has_own_total: bool = False
    """If so, the model's headline and total would give away or contradict it, and are left out."""

    options: tuple[str, ...] = ()
    """Its link keys, without the view's name: `batch` for `costs.batch`."""
    model_options: tuple[str, ...] = ()
    """Those of them that are about one model, and are dropped when the page opens another."""
    checks: "Mapping[str, Callable[[Model, str], object]]" = {}  # noqa: RUF012
    """By option: raises ModelError for text that an author wrote and the panel would ignore."""
    why_unused: "Callable[[Model, Options, str, Collection[str]], str] | None" = None
    """Given one link key and all that an author wrote: why it has no effect, or ""."""
