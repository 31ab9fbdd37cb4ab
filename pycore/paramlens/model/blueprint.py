"""A config, read by its family: the starting point that settings then change."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

from ..errors import ModelError, Problem, UnknownTypeError, quote
from . import fields as f
from .config import Config, refuse
from .expressions import Expr, Field, Values
from .family import TEXT_CONFIG, Family
from .inventory import Inventory, Tensor
from .layers import Attention, Block, CacheSpec, State, TensorSpec
from .notes import notes_on, null_flag_warnings
from .readers import Fields, Unsupported, read_fields, what_it_can_follow
from .registry import find_family
from .settings import SETTINGS
from .unread_keys import unread_key_warnings

if TYPE_CHECKING:
    from .model import Model

NO_TYPE = (
    "This config has no model_type, and its keys are not those of nanoGPT, Raschka's book "
    "or another codebase that we know. Give its checkpoint or the text of print(model)."
)
NEXT_STEPS = (
    "For an exact count, give its safetensors or GGUF files, or its name on the Hub as "
    "hf:org/name. To estimate it, start from a similar preset and enter its sizes."
)
NEVER_MODELLED = ("pruned_heads", "per_layer_config")
"""Keys that any type can have. A family that models one names a field after it."""

CLASSIFYING = "ForSequenceClassification"
LEARNED_ACTIVATIONS = ("prelu", "xielu")


class Blueprint:
    warnings: tuple[str, ...] = ()
    """Where the total may not be what the config's author meant."""
    unknown: tuple[str, ...] = ()
    """Settings that a model has, but that its tensors' shapes do not tell. See `given`."""
    waiting: tuple[str, ...] = ()
    """Settings that cannot be shown or changed until those are known."""
    dialect = ""
    """Whose config this is, if it is not transformers'. `data` is then our translation of it."""
    foreign: Mapping[str, Any] | None = None
    """That config in its own keys, which is what a link carries."""
    _last_counted: tuple[Fields, list[tuple[TensorSpec, int]]] = ({}, [])

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.data = data
        model_type = Config(data).text("model_type", "")
        if not model_type:
            refuse(NO_TYPE)
        if family := find_family(model_type):
            self._read(family)
        else:
            self._read_renamed(model_type)

    def _read_renamed(self, model_type: str) -> None:
        """A type that we lack counts as the class that it names, unless there is cause to doubt."""
        name = _class_name(Config(self.data))
        if name is None:
            _refuse_type(self.data)
        from . import renamed

        family = renamed.family_of_class(name) or _refuse_type(self.data)
        try:
            config = self._read(family)
        except ModelError as error:
            _refuse_type(self.data, f" It names the class {name}, which cannot read it: {error}")
        if self.warnings:
            _refuse_type(self.data, f" It names the class {name}. {self.warnings[0]}")
        if objection := next(renamed.objections(config, self.family), None):
            _refuse_type(self.data, f" It names the class {name}, but {objection}.")
        self.warnings = tuple(renamed.warnings(config))
        note = (
            f"We do not know the model type {quote(model_type)}. "
            f"It is counted as the class that it names, transformers' {name}."
        )
        self.notes: tuple[str, ...] = (note, *self.notes)

    def _read(self, family: Family) -> Config:
        data = self.data
        config = Config(data, family.facts)
        self.family = family.suited_to(config)
        config.facts = self.family.facts
        self.task = _task_of(config, self.family)
        self.head = self.family.heads[self.task]
        self.fields = fields = {**self.family.all_fields(), **self.head.fields}
        """Where each field comes from."""
        _refuse_what_no_family_models(Config(data), fields)
        self.start = read_fields(fields, config)
        """Each field's value, or the expression that it follows."""
        self.can_follow: dict[str, Expr[int]] = {
            key: follows
            for key, field in f.BY_NAME.items()
            if field in fields
            and (
                follows := what_it_can_follow(self.start[field])
                or what_it_can_follow(fields[field])
            )
        }
        self.specs: Block = self.family.blocks() + self.head.block
        self.warnings = (
            *unread_key_warnings(
                config, fields, Values(self.start), self.specs, self.family.model_type
            ),
            *null_flag_warnings(config),
        )
        own = (text for field, text in self.start.items() if field.name.endswith("note") and text)
        self.notes = (*own, *notes_on(config, self.family, self.head.ties))
        """A family adds one of its own as a field whose name ends in "note"."""
        return config

    @cached_property
    def settings(self) -> tuple[str, ...]:
        """The keys that can be edited, in the order that links and forms list them."""
        idle = set() if self.head.ties else {"tied"}
        if f.experts in self.start and f.ffn in self.start:
            # Many mixtures keep a dense FFN's width in their config though no layer has one.
            values = Values(self.start)
            wider = Values({**self.start, f.ffn: 2 * values[f.ffn] + 1024})
            if values[f.layers] and self.build(wider).total == self.build(values).total:
                idle.add("ffn")
        return tuple(key for key in SETTINGS if f.BY_NAME[key] in self.start and key not in idle)

    @property
    def is_from_transformers(self) -> bool:
        """Whether transformers has a model with just these tensors."""
        return type(self) is Blueprint

    @cached_property
    def classifier(self) -> "Blueprint":
        """The same body under the head that classifies a text."""
        name = next((n for n, task in self.family.tasks.items() if task == CLASSIFYING), None)
        if not (self.is_from_transformers and name):
            title = self.family.title if self.is_from_transformers else "model"
            message = (
                f"We know no class of transformers’ that makes this {title} a "
                "classifier, so labels cannot be set."
            )
            raise ModelError(Problem("labels", message))
        other = Blueprint({**self.data, "architectures": [name]})
        # A site's preset changes its settings here.
        other.start.update({s: self.start[s] for s in f.BY_NAME.values() if s in self.start})
        return other

    @property
    def text_config(self) -> Config:
        """The part of the config that describes the language model."""
        family = self.family
        return Config(self.data, family.facts).section(family.text_section if family.text else "")

    def given(self, key: str, value: Any) -> "Model":  # noqa: ANN401
        """The model, once one of the `unknown` settings is known."""
        raise NotImplementedError

    def build(self, values: Values) -> Inventory:
        tensors = []
        for spec, count in self._counted_specs(values):
            scope = spec.repeat.scope
            own = values[scope] if scope else values
            shape = tuple(map(own.__getitem__, spec.sizes))
            tensors.append(Tensor(spec.name, spec.label, shape, spec.role, count, (spec, own)))
        if any(tensor.total for tensor in tensors if tensor.role == "experts"):
            return Inventory(tensors, routing=(values[f.experts_per_token], values[f.experts]))
        return Inventory(tensors)

    def _counted_specs(self, values: Values) -> list[tuple[TensorSpec, int]]:
        """The tensors that exist, and their copies.

        Most settings change only shapes, and a drag or a design builds hundreds of inventories.
        So the last answer is kept until one of the fields that it read changes.
        """
        read, counted = self._last_counted
        if counted and [*map(values.fields.get, read)] == [*read.values()]:
            return counted
        watched, counted = Values.on_demand(values.fields), []
        for spec in self.specs:
            if isinstance(spec, TensorSpec):
                scope = spec.repeat.scope
                if count := spec.repeat.copies.compute(watched[scope] if scope else watched):
                    counted.append((spec, count))
        read = {key: values.fields.get(key) for key in watched if isinstance(key, Field)}
        self._last_counted = read, counted
        return counted

    def caches(self, values: Values) -> list[Attention | State]:
        """What the language model's layers keep from one token to the next."""
        built = (spec.built(values) for spec in self.specs if isinstance(spec, CacheSpec))
        return [cache for cache in built if cache]


def _refuse_type(data: Mapping[str, Any], reason: str = "") -> NoReturn:
    message = f"We cannot count the model type {quote(data['model_type'])}.{reason} {NEXT_STEPS}"
    raise UnknownTypeError(Problem("config", message), data)


def _refuse_what_no_family_models(config: Config, fields: Fields) -> None:
    for name in NEVER_MODELLED:
        for section in () if any(field.name == name for field in fields) else ("", "text_config"):
            Unsupported(name).read(config.section(section))
    _refuse_learned_activations(config, {field.name for field in fields})


def _refuse_learned_activations(config: Config, modelled: Collection[str]) -> None:
    for key, value in config.data.items():
        is_learned = isinstance(value, str) and value.removeprefix("gated-") in LEARNED_ACTIVATIONS
        if isinstance(value, dict):
            _refuse_learned_activations(config.section(key), modelled if key == TEXT_CONFIG else ())
        elif is_learned and key not in modelled:
            config.reject(key, "must be an activation with no parameters of its own")


def _class_name(config: Config) -> str | None:
    named = config.get("architectures") or None
    name = named[0] if isinstance(named, list) else named
    return None if name is None else str(name)


def _task_of(config: Config, family: Family) -> str:
    name = _class_name(config)
    if name is None:
        return next(iter(family.tasks.values()))
    # The first Llama configs say LLaMAForCausalLM.
    task = {known.lower(): task for known, task in family.tasks.items()}.get(name.lower())
    if task is None:
        refuse(
            f"We cannot count the class {quote(name)}, whose tensors may be its own. "
            "For an exact count, give its weight files or hf:org/name. "
            f"To count the standard model, set architectures to one of {', '.join(family.tasks)}."
        )
    return task
