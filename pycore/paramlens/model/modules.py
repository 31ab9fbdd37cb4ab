"""A model's matrices as transformers groups them into modules, which is what PEFT adapts.

`build.py record` writes down, for each type, which of our tensors make up which module.
"""

import json
import operator
import pkgutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from ..errors import ModelError, Problem
from .blueprint import Blueprint
from .config import Config
from .expressions import Constant, Expr, expr
from .family import TEXT_CONFIG, Family
from .inventory import Inventory, Tensor
from .registry import FAMILIES

Record = dict[str, Any]
"""See "Modules" in docs/extending.md."""


class Module(NamedTuple):
    name: str
    """Its path, from the last layer index on: self_attn.q_proj."""
    tensors: tuple[Tensor, ...]
    """Several if they are fused: they read one input, and their outputs lie side by side."""
    sizes: tuple[Expr[int], ...]
    """Its inputs and outputs, after the number of experts if it is a stack of them."""
    is_parameter: bool = False
    """Stacked experts, or a router that is no linear layer."""
    is_part: bool = False
    """Its tensor is several modules, side by side."""

    def answers_to(self, target: str) -> bool:
        return matches(self.name, target)


def matches(name: str, target: str) -> bool:
    """PEFT's rule: a target is the whole name, or its end after a dot."""
    return f".{name}".endswith(f".{target}")


@lru_cache(maxsize=64)
def recorded(model_type: str) -> Record | None:
    with suppress(OSError):
        text = pkgutil.get_data(f"{FAMILIES}.modules", f"{model_type}.json")
        return dict(json.loads(text or b""))
    return None


def record_of(family: Family) -> Record:
    """Refuses a type whose record is missing, or did not agree with PEFT."""
    record = recorded(family.model_type) or recorded(family.built_as or family.model_type)
    if not record or "modules" not in record:
        raise _unverified(family, "its modules")
    return record


def keyed(blueprint: Blueprint, inventory: Inventory) -> dict[str, Tensor]:
    """By name. Where a config chooses the type of a part, that type leads its tensors' names."""
    family = blueprint.family
    config = Config(blueprint.data, family.facts)
    chosen = {
        key: config.section(key).text("model_type", section["type"] or "")
        for key, section in family.facts.sections.items()
        if section.get("any")
    }
    text = family.text.model_type if family.text and TEXT_CONFIG in chosen else ""
    towers = "+".join(name for key, name in chosen.items() if key != TEXT_CONFIG)
    return {
        f"{towers if tensor.role == 'tower' else text}:{tensor.name}".removeprefix(":"): tensor
        for tensor in (*inventory.tensors, *inventory.empty)
    }


def modules_of(blueprint: Blueprint, inventory: Inventory, record: Record) -> list[Module]:
    """Every module that LoRA can adapt, apart from the token table and the output head."""
    tensors = keyed(blueprint, inventory)
    entries, known = list(record["modules"]), set(record.get("unadapted", ()))
    text = blueprint.family.text
    inner = f"{text.model_type}:" if text else ""
    is_recorded = any(entry["of"][0].startswith(inner) for entry in entries)
    if text and not is_recorded and any(key.startswith(inner) for key in tensors):
        entries += _borrowed(text)
        known |= {inner + key for key in record_of(text).get("unadapted", ())}
    found = []
    for entry in entries:
        members = tuple(tensors[key] for key in entry["of"] if key in tensors)
        applies = entry.get("without") not in tensors and entry.get("with", "") in ("", *tensors)
        if members and applies and ("unless_empty" not in entry or members[0].total):
            known.update(entry["of"])
            sizes = module_sizes(members, entry)
            found.append(
                Module(entry["name"], members, sizes, "parameter" in entry, "part" in entry)
            )
    for key, tensor in tensors.items():
        if is_matrix(tensor) and key not in known:
            raise _unverified(blueprint.family, f"its tensor {tensor.name}")
    return found


def _borrowed(text: Family) -> Iterator[Record]:
    """The modules of a language model that was not recorded inside this type."""
    for entry in record_of(text)["modules"]:
        conditions = {k: f"{text.model_type}:{entry[k]}" for k in ("with", "without") if k in entry}
        yield entry | conditions | {"of": [f"{text.model_type}:{key}" for key in entry["of"]]}


def is_matrix(tensor: Tensor) -> bool:
    """Whether it could be a linear layer's weight."""
    is_table = tensor.role == "position_embedding" or tensor.name == "head.weight"
    return len(tensor.shape) > 1 and not is_table and (tensor.site or ("",))[0] != "bias"


def sizes_of(tensor: Tensor) -> tuple[Expr[int], ...]:
    return tensor.origin[0].sizes if tensor.origin else tuple(map(expr, tensor.shape))


def module_sizes(tensors: Sequence[Tensor], entry: Record) -> tuple[Expr[int], ...]:
    *stack, inputs, outputs = sizes_of(tensors[0])
    if "turned" in entry:
        return (*stack, outputs, inputs)
    if "grouped" in entry:
        return inputs, stack[0] * outputs
    if "part" in entry:
        return *stack, inputs, addends(outputs)[entry["part"]]
    return *stack, inputs, sum((sizes_of(other)[-1] for other in tensors[1:]), outputs)


def addends(size: Expr[int]) -> list[Expr[int]]:
    """2 × keys + values, as keys, keys and values."""
    if len(size.args) != 2 or size.op not in (operator.add, operator.mul):
        return [size]
    left, right = size.args
    if size.op is operator.add:
        return addends(left) + addends(right)
    if isinstance(left, Constant) and left.value in (2, 3):
        return [right for _ in range(left.value)]
    return [addend * right for addend in addends(left)]


def _unverified(family: Family, what: str) -> ModelError:
    message = (
        f"We cannot count LoRA on this {family.title} ({family.model_type}): we have not matched "
        f"{what} with PEFT’s. Give paramlens.count the PEFT model itself, or an adapter’s files."
    )
    return ModelError(Problem("lora", message))
