"""A config on its way out. A family's `write` puts into it what its plain fields do not."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import cannot
from ..numerals import exact
from . import fields as f
from .blueprint import Blueprint
from .config import Config
from .expressions import Expr, Field, Values
from .model import Model
from .notes import PREDICTION_LAYER_KEYS, QUANTISATION_KEYS
from .patterns import Pattern
from .readers import Fields, Flag, Read, Size, Tower, Under
from .registry import Facts, Names

Json = dict[str, Any]

CHECKPOINT_KEYS = (
    *QUANTISATION_KEYS,
    *PREDICTION_LAYER_KEYS,
    *("expert_dtype", "auto_map", "custom_pipelines", "transformers_version"),
    *("_name_or_path", "name_or_path", "_commit_hash", "transformers_weights"),
    *("_attn_implementation", "attn_implementation", "_attn_implementation_autoset"),
)
"""Keys about someone's weights, code or machine, which a new model does not share."""
LONGEST_LIST = 2000


class Constraint(NamedTuple):
    """Something that transformers asks of a setting, and that the model does not meet."""

    setting: Field[int]
    reason: str
    fix: int | None = None


Constraints = Iterator[Constraint]


class Draft:
    def __init__(self, model: Model) -> None:
        family = model.family
        self.model = model
        self.values = model.values
        self.before = Values(Blueprint(model.blueprint.data).start)
        """What the config says, before a site's preset or anyone else changed a setting."""
        self.notes: list[str] = []
        self.data: Json = _cleaned(model.blueprint.data)
        self.data["model_type"] = family.built_as or family.model_type
        self.text_family = family.text or family
        self.text = section(self.data, family.text_section) if family.text else self.data
        """The section that holds the language model's keys."""
        if family.facts.sections.get(family.text_section, {}).get("any"):
            self.text["model_type"] = self.text_family.built_as or self.text_family.model_type

    def has(self, field: Field[Any]) -> bool:
        return self.model.has(field)

    def reader(self, field: Field[Any]) -> object:
        reader = self.model.blueprint.fields.get(field)
        return reader.reader if isinstance(reader, Under) else reader

    def changed(self, *fields: Field[Any]) -> bool:
        return any(self.has(field) and self.values[field] != self.before[field] for field in fields)

    def get(self, name: str) -> Any:  # noqa: ANN401 - JSON
        """The language model's key or, if it is missing, transformers' default."""
        return self.text.get(name, self.text_family.facts.defaults.get(name))

    def put(self, names: Names, value: object) -> None:
        _put(self.text, self.text_family.facts, names, value)

    def update(self, name: str, value: object) -> None:
        """For a key that transformers works out for itself unless it is given."""
        if self.text.get(name) not in (None, "auto"):
            self.text[name] = value

    def drop(self, *names: str) -> None:
        for name in names:
            self.text.pop(name, None)

    def each_layer(self, stack: Field[int] = f.layers) -> range:
        depth = self.values[stack]
        if depth > LONGEST_LIST:
            raise cannot(
                stack.name,
                f"A {self.model.family.title} config lists its layers one by one, and "
                f"{stack}={depth} is over our limit of {exact(LONGEST_LIST)} for that.",
                LONGEST_LIST,
            )
        return range(depth)

    def indices(self, layers: Expr[int]) -> list[int]:
        """Those of the layers in this set."""
        return [layer for layer in self.each_layer() if self.values[layers] >> layer & 1]

    def update_indices(self, name: str, layers: Expr[int]) -> None:
        if self.changed(f.layers) and self.text.get(name) is not None:
            self.text[name] = self.indices(layers)

    def write_kinds(self, name: str, kinds: Mapping[str, Expr[int]], otherwise: str) -> None:
        """A list with a word for each layer. `kinds` has the set of layers for each word."""
        words = {layer: word for word, layers in kinds.items() for layer in self.indices(layers)}
        self.put(name, [words.get(layer, otherwise) for layer in self.each_layer()])

    def carried_on(
        self, entries: Sequence[Hashable], stack: Field[int] = f.layers
    ) -> list[Hashable]:
        """An entry for each layer, along the pattern of these."""
        pattern = Pattern.of(entries)
        return [pattern.at(layer) for layer in self.each_layer(stack)]

    def write_fields(self) -> None:
        """Every setting is stated, so that the file does not lean on one version's defaults."""
        blueprint = self.model.blueprint
        facts = blueprint.family.facts
        _write_all(blueprint.fields, self.data, facts, self.values, blueprint.settings)

    def write_own_keys(self) -> None:
        for field in self.model.blueprint.fields:
            if isinstance(reader := self.reader(field), Read) and reader.names:
                self.put(reader.names, self.values[field])


def section(data: Json, path: str) -> Json:
    for name in filter(None, path.split(".")):
        if not isinstance(data.get(name), dict):
            data[name] = {}
        data = data[name]
    return data


def round_up(number: int, step: int) -> int:
    return -(-number // step) * step


def _put(data: Json, facts: Facts, names: Names, value: object) -> None:
    """Under each spelling that is present, or else under the type's own, which is the last."""
    spellings = facts.spellings(names)
    data.update(dict.fromkeys([n for n in spellings if n in data] or spellings[-1:], value))


def _write_all(
    fields: Fields, data: Json, facts: Facts, values: Values, stated: Sequence[str] = ()
) -> None:
    for field, reader in fields.items():
        own, config = data, Config(data, facts)
        if isinstance(reader, Under):
            config = config.section(reader.section)
            own, reader = section(data, reader.section), reader.reader
        if isinstance(reader, Tower):
            if inner := own.get(reader.section):
                _write_all(
                    reader.fields, inner, config.section(reader.section).facts, values[field]
                )
        elif isinstance(reader, Flag) and (field.name in stated or config.find(reader.names)):
            _put(own, config.facts, reader.names, bool(values[field]))
        elif isinstance(reader, Size):
            # A stated size is written even if it has not changed: we read "768", and they do not.
            is_given = config.get(reader.names) is not None
            read = None if is_given else reader.read(config, field)
            is_implied = isinstance(read, Expr) and values[read] == values[field]
            if is_given or (field.name in stated and not is_implied):
                _put(own, config.facts, reader.names, values[field])


def _cleaned(data: Mapping[str, Any]) -> Json:
    """A copy of every section. Lists are shared, so they are replaced and never changed."""
    return {
        key: _cleaned(value) if isinstance(value, dict) else value
        for key, value in data.items()
        if key not in CHECKPOINT_KEYS
    }
