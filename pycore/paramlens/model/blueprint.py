"""A config, read by its family: the starting point that settings then change."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from ..errors import quote
from ..families import find_family
from .config import Config, refuse
from .family import Family, Head
from .fields import Fields, Unsupported, read_fields, what_it_can_follow
from .inventory import Inventory
from .notes import notes_on, null_flag_warnings
from .settings import SETTINGS
from .unread_keys import unread_key_warnings
from .values import Follows, Values

NEXT_STEPS = (
    "For an exact count, give its safetensors or GGUF files, or its name on the Hub as "
    "hf:org/name. To estimate it, start from a similar preset and enter its sizes."
)
NEVER_MODELLED = ("pruned_heads", "per_layer_config")
"""Keys that any type can have. A family that models one names a field after it."""

LEARNED_ACTIVATIONS = ("prelu", "xielu")


class Blueprint:
    warnings: tuple[str, ...] = ()
    """Where the total may not be what the config's author meant."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        config = Config(data)
        self.data = data
        self.family = _family_of(config)
        self.head = _head_of(config, self.family)
        fields = {**self.family.fields, **self.head.fields}
        _refuse_what_no_family_models(Config(data), fields)
        self.start = read_fields(fields, config)
        """Each field's value, or what it follows."""
        self.can_follow: dict[str, Follows] = {
            key: follows
            for key in fields.keys() & SETTINGS.keys()
            if (follows := what_it_can_follow(self.start[key]) or what_it_can_follow(fields[key]))
        }
        self.warnings = (
            *unread_key_warnings(config, fields, Values(self.start), self.family.model_type),
            *null_flag_warnings(config),
        )
        own = (text for key, text in self.start.items() if key.endswith("note") and text)
        self.notes = (*own, *notes_on(config, self.family, self.head.ties))
        """A family adds one of its own as a field whose name ends in "note"."""

    @cached_property
    def settings(self) -> tuple[str, ...]:
        """The keys that can be edited, in the order that links and forms list them."""
        idle = set() if self.head.ties else {"tied"}
        if "experts" in self.start and "ffn" in self.start:
            # Many mixtures keep a dense FFN's width in their config though no layer has one.
            values = Values(self.start)
            wider = values.changed({"ffn": 2 * values["ffn"] + 1024})
            if values["layers"] and self.build(wider).total == self.build(values).total:
                idle.add("ffn")
        return tuple(key for key in SETTINGS if key in self.start and key not in idle)

    def build(self, values: Values) -> Inventory:
        tensors = self.family.body(values) + self.head.block(values)
        if any(tensor.role == "experts" and tensor.total for tensor in tensors):
            return Inventory(tensors, routing=(values["experts_per_token"], values["experts"]))
        return Inventory(tensors)


def _family_of(config: Config) -> Family:
    model_type = config.text("model_type", "")
    if not model_type:
        refuse("This JSON has no model_type, so it is not the config.json of a transformers model.")
    family = find_family(model_type)
    if family is None:
        refuse(f"We cannot count the model type {quote(model_type)}. {NEXT_STEPS}")
    return family.adapt(config) if family.adapt else family


def _refuse_what_no_family_models(config: Config, fields: Fields) -> None:
    for name in NEVER_MODELLED:
        for section in () if name in fields else ("", "text_config"):
            Unsupported(name).read(config.section(section), name)
    _refuse_learned_activations(config)


def _refuse_learned_activations(config: Config) -> None:
    for key, value in config.data.items():
        if isinstance(value, dict):
            _refuse_learned_activations(config.section(key))
        elif isinstance(value, str) and value.removeprefix("gated-") in LEARNED_ACTIVATIONS:
            config.reject(key, "must be an activation with no parameters of its own")


def _head_of(config: Config, family: Family) -> Head:
    named = config.get("architectures") or None
    name = named[0] if isinstance(named, list) else named
    if name is None:
        return next(iter(family.classes.values()))
    # The first Llama configs say LLaMAForCausalLM.
    head = {known.lower(): head for known, head in family.classes.items()}.get(str(name).lower())
    if head is None:
        refuse(
            f"We cannot count the class {quote(str(name))}, whose tensors may be its own. "
            "For an exact count, give its weight files or hf:org/name. "
            f"To count the standard model, set architectures to one of {', '.join(family.classes)}."
        )
    return head
