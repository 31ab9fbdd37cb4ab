"""A checkpoint inside a link: a version, its folded contents and, if it has one, its config.

Dots join the three. The contents are packed as a config is, and are no more trusted.
"""

import json
from functools import lru_cache
from math import prod
from typing import Any, get_args

from ...errors import ModelError
from ...model.blueprint import Blueprint
from ...model.inventory import ROLES
from ...model.model import Model
from .. import packed_config
from ..links import deflated, inflated
from .assembly import LONGEST_NOTE, LONGEST_TITLE, MOST_PATTERNS, joined
from .checkpoint import Checkpoint, Contents
from .protocol import HIGHEST_RANK, LONGEST_NAME, MOST_FILES, refuse
from .rows import MOST_ROWS, Row, Use
from .safetensors import parse_object

VERSION = "1"
LARGEST_BYTES = 4_000_000
LARGEST_NUMBER = 2**84
MOST_NOTES = 20
OPTIONAL = ("frozen", "shares_layers", "given", "roles", "only_parameters", "warnings")
"""Left out when they are empty, so that earlier releases open such a link too."""


@lru_cache(maxsize=8)
def pack(checkpoint: Checkpoint, blueprint: Blueprint) -> str:
    fields = {"has_config": checkpoint.has_config, **checkpoint.contents._asdict()}
    fields = {key: value for key, value in fields.items() if value or key not in OPTIONAL}
    raw = json.dumps(fields, separators=(",", ":"), ensure_ascii=False).encode()
    config = f".{packed_config.pack(blueprint)}" if checkpoint.has_config else ""
    return f"{VERSION}.{deflated(raw)}{config}"


@lru_cache(maxsize=8)
def unpack(packed: str) -> Model:
    version, dot, rest = packed.partition(".")
    if dot and version.isdigit() and version != VERSION:
        refuse("This link's checkpoint is in a newer format than this copy of Paramlens reads.")
    text, dot, config = rest.partition(".")
    try:
        raw = inflated(text, LARGEST_BYTES)
        fields = parse_object(raw or b"") or {}
        _require(version == VERSION and raw)
        has_config = fields.pop("has_config")
        contents = _contents(Contents(**fields))
        if "weights_unread" not in fields:  # The first links have neither flag.
            contents = contents._replace(
                weights_unread=bool(contents.notes and not contents.rows),
                is_adapter=not has_config and any("lora_" in row.name for row in contents.rows),
            )
        _require(
            has_config == bool(dot) and (has_config or any(r.is_learned for r in contents.rows))
        )
        return joined(contents, packed_config.unpack(config) if has_config else None)
    except ModelError as error:
        refuse(str(error))
    except (ValueError, TypeError, KeyError):
        refuse("This link's checkpoint is damaged or cut short. Copy the whole link again.")


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _contents(c: Contents) -> Contents:
    _require(_texts([c.title, c.format], 2, LONGEST_TITLE))
    _require(set(map(type, (c.tied, c.weights_unread, c.is_adapter, c.config_unused))) == {bool})
    _require(
        _texts(c.missing, MOST_FILES, LONGEST_NAME) and _texts(c.notes, MOST_NOTES, LONGEST_NOTE)
    )
    _require(_numbers([c.files, c.size, c.tensors], 0) and len(c.rows) <= MOST_ROWS)
    if c.routing is not None:
        chosen, experts = c.routing
        _require(_numbers([chosen, experts], 1) and chosen <= experts)
        c = c._replace(routing=(chosen, experts))
    rows, given, roles = [_row(Row(*fields)) for fields in c.rows], dict(c.given), dict(c.roles)
    _require(_numbers([c.frozen], 0) and c.frozen <= sum(row.total for row in rows))
    _require(_texts([*given], 8, LONGEST_NAME) and _numbers([*given.values()], 1))
    _require(_texts([*roles], MOST_PATTERNS, LONGEST_NAME) and set(roles.values()) <= set(ROLES))
    _require(type(c.shares_layers) is bool and type(c.only_parameters) is bool)
    _require(c.warnings == () or _texts(c.warnings, MOST_NOTES, LONGEST_NOTE))
    c = c._replace(warnings=tuple(c.warnings))
    return c._replace(rows=rows, given=tuple(given.items()), roles=tuple(roles.items()))


def _row(r: Row) -> Row:
    _require(_texts([r.name, r.dtype, r.layers], 3, LONGEST_NAME))
    _require(r.use in get_args(Use) and r.role in (*ROLES, None))
    _require(r.doubt in ("", "role", "bits", "packing"))
    _require(_numbers([r.copies], 1) and (r.size is None or _numbers([r.size], 0)))
    for shape in (r.stored_shape, r.shape):
        _require(_numbers(shape, 1) and r.copies * prod(shape) < LARGEST_NUMBER)
    return r._replace(stored_shape=tuple(r.stored_shape), shape=tuple(r.shape))


def _texts(items: Any, most: int, longest: int) -> bool:  # noqa: ANN401 - JSON, checked here
    sound = (type(item) is str and len(item) <= longest and item.isprintable() for item in items)
    return type(items) is list and len(items) <= most and all(sound)


def _numbers(items: Any, lowest: int) -> bool:  # noqa: ANN401
    sound = (type(item) is int and lowest <= item < LARGEST_NUMBER for item in items)
    return type(items) is list and len(items) <= HIGHEST_RANK and all(sound)
