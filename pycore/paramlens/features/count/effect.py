"""What a change of one setting added, or why it added nothing. Each fits one line of a phone."""

from ...model import fields as f
from ...model.model import Model
from ...model.parts import GROUPS, total_of
from ...numerals import percent, signed
from ...render.markup import Markup, el, join


def effect_html(before: Model, after: Model, key: str) -> Markup:
    """Empty unless `after` is `before` with another value for `key`."""
    is_same_model = (before.name, before.family) == (after.name, after.family)
    if not is_same_model or key not in before.settings or before.value(key) == after.value(key):
        return Markup()
    old, new = before.inventory, after.inventory
    change = new.total - old.total
    moved = {part: by for part in GROUPS if (by := total_of(new, part) - total_of(old, part))}
    if not moved:
        return join(el("b", signed(0)), f": {_why_nothing(before, after, key)}.")
    most = max(moved, key=lambda part: abs(moved[part]))
    share = "all" if len(moved) == 1 else percent(abs(moved[most]), abs(change) or 1)
    if len({by > 0 for by in moved.values()}) > 1:
        share = "mostly"
    where = "norms and other" if most == "rest" else GROUPS[most][0].lower()
    return join(el("b", signed(change)), f": {share} in {where}.")


def _why_nothing(before: Model, after: Model, key: str) -> str:
    inventory = after.inventory
    if change := inventory.active - before.inventory.active:
        return f"only the active count moves, by {signed(change)}"
    if key == "context" and not inventory.roles["position_embedding"]:
        is_rotary = after.has(f.positions) and after.values[f.positions] == "rotary"
        return "rotary positions need no table" if is_rotary else "it has no position table"
    if key == "positions":
        return "only learned positions need a table"
    if key == "heads" and inventory.roles["attention"]:
        return "heads only split the same matrices"
    if after.settings.get("layers") == 0:
        return "there are no layers for it to size"
    return "no tensor of this model grows with it"
