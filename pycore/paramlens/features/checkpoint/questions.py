"""Menus for what tensors alone do not tell: the heads, the context, and a module's role."""

import re

from ...model.layers import Role
from ...model.model import Model
from ...model.settings import SETTINGS
from ...numerals import exact
from ...render.markup import Markup, breakable, el, join
from ...sources.checkpoints.checkpoint import Checkpoint
from ...sources.checkpoints.recovery import RecoveredBlueprint
from ...sources.checkpoints.roles import by_module, matches
from ...sources.checkpoints.rows import Row

MAX_MODULES = 60
ROLE_NAMES: dict[Role, str] = {
    "token_embedding": "Token table",
    "position_embedding": "Position table",
    "attention": "Attention",
    "state_space": "State space",
    "ffn": "Feed-forward",
    "experts": "Experts",
    "router": "Router",
    "norm": "Norm",
    "head": "Output head",
    "tower": "Tower",
    "other": "Other",
}


def questions(model: Model, checkpoint: Checkpoint) -> Markup:
    return join(_unknown_settings(model), _roles(checkpoint))


def _unknown_settings(model: Model) -> Markup | None:
    blueprint = model.blueprint
    if not (isinstance(blueprint, RecoveredBlueprint) and blueprint.unknown):
        return None
    menus = []
    for key in blueprint.unknown:
        unknown = el("option", "Not known", value="", selected=True, disabled=True)
        items = [el("option", exact(n), value=str(n)) for n in blueprint.possible(key)]
        menu = el("select", unknown, items, data_option=key)
        menus.append(el("label.option", el("span", SETTINGS[key].label), menu, data_key=key))
    return join(
        el("h3", "What shapes cannot tell"),
        el("p.note", "The count is the same either way. Exports and some settings need to know."),
        el("div.options", menus),
    )


def _roles(checkpoint: Checkpoint) -> Markup:
    """The menus follow the roles as they were read, so that none moves when it is used."""
    read, own = by_module(checkpoint.contents.rows), by_module(checkpoint.rows)
    names = [row.name for rows in read.values() for row in rows]

    def menus(modules: list[str]) -> list[Markup]:
        shown = [_menu(m, read[m], own[m], _pattern(m, names)) for m in modules[:MAX_MODULES]]
        more = len(modules) - len(shown)
        return [*shown, el("p.note", f"and {exact(more)} smaller ones")] if more else shown

    unknown = [module for module, rows in read.items() if not all(row.role for row in rows)]
    known = [module for module in read if module not in unknown]
    summary = f"{exact(len(known))} {'other ' * bool(unknown)}module{'s' * (len(known) != 1)}"
    return join(
        el("h3", "Roles"),
        el("p.note", "Choose a module’s role, and the figure and its link follow."),
        el("div", menus(unknown)),
        el("details", el("summary", summary), menus(known)) if known else None,
    )


def _pattern(module: str, names: list[str]) -> str:
    """Its name, with wildcards escaped only if they would match other modules too."""
    inside = [name for name in names if f"{name}.".startswith(f"{module}.")]
    is_exact = [name for name in names if matches(name, module)] == inside
    return module if is_exact else re.sub(r"[*?[]", r"[\g<0>]", module)


def _menu(module: str, read: list[Row], own: list[Row], pattern: str) -> Markup:
    largest, role = max(read, key=lambda r: r.total), max(own, key=lambda r: r.total).role
    usual = ROLE_NAMES[largest.role] if largest.role else "Unclassified"
    items = [el("option", usual, value=f"{pattern}=", selected=role == largest.role)]
    items += [
        el("option", words, value=f"{pattern}={key}", selected=key == role != largest.role)
        for key, words in ROLE_NAMES.items()
        if key != largest.role or not all(row.role for row in read)
    ]
    about = f"{exact(sum(row.total for row in read))} parameters"
    if largest.doubt == "role" and role == largest.role:
        about += ", role inferred"
    name = el("span", el("code", breakable(module, ".")), el("small", about))
    return el("label.module", name, el("select", items, data_option="role"))
