"""What a model family declares. docs/families.md shows how to add one."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from .blocks.compose import Block
from .config import Config
from .fields import Fields


class Divides(NamedTuple):
    """`small` must divide `large`, unless the setting `unless` is set."""

    small: str
    large: str
    unless: str | None = None
    tolerated: bool | str = False
    """Whether transformers builds a config that breaks this anyway, or the field that says so.

    Such a config is counted as it is built, with a note. An edit must still obey the rule.
    """


class AtMost(NamedTuple):
    """`small` must not exceed `large`, unless `large` is 0: no experts need no choosing."""

    small: str
    large: str
    unless: str | None = None


Rule = Divides | AtMost
USUAL_RULES: tuple[Rule, ...] = (
    Divides("heads", "width", unless="head_dim", tolerated="rounds_head_size"),
    Divides("kv_heads", "heads", tolerated=True),
    AtMost("experts_per_token", "experts"),
)
"""A rule binds only where the family has both settings and neither follows others."""


class Head(NamedTuple):
    """What one of transformers' classes adds to the family's body."""

    block: Block
    fields: Fields = MappingProxyType({})
    ties: bool = False
    """Whether the `tied` setting means anything to this class."""


class Family(NamedTuple):
    model_type: str
    title: str
    fields: Fields
    body: Block
    classes: Mapping[str, Head]
    """By transformers' name. The first serves a config that names none."""
    rules: tuple[Rule, ...] = USUAL_RULES
    adapt: "Callable[[Config], Family] | None" = None
    """For a type whose parts the config chooses: the family to use for this config."""
