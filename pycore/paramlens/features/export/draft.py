"""A config on its way out, and the writing of a family's plain fields into it."""

from collections.abc import Mapping
from typing import Any

from ...model.blueprint import Blueprint
from ...model.config import Config, Names
from ...model.fields import Fields, Flag, Section, Size, Under
from ...model.model import Model
from ...model.notes import PREDICTION_LAYER_KEYS, QUANTISATION_KEYS
from ...model.values import Follows, Values

Json = dict[str, Any]

OF_THE_CHECKPOINT = (
    *QUANTISATION_KEYS,
    *PREDICTION_LAYER_KEYS,
    *("expert_dtype", "auto_map", "custom_pipelines", "transformers_version"),
    *("_name_or_path", "name_or_path", "_commit_hash", "transformers_weights"),
    *("_attn_implementation", "attn_implementation", "_attn_implementation_autoset"),
)
"""Keys about someone's weights, code or machine, which a new model does not share."""
CHOSEN_TEXT_TYPES = {
    "kimi_k25": "deepseek_v3",
    "llava": "llama",
    "minicpmv4_6": "qwen3_5_text",
    "mistral3": "mistral",
    "qwen2_audio": "qwen2",
}
"""The types whose text_config names its own, and what it is if not."""
OWN_TEXT_TYPES = ("gemma3", "gemma4", "llama4", "qwen3_5", "qwen3_5_moe")
BUILT_AS = {"kimi_k2": "deepseek_v3"}


class Draft:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.values = model.values
        self.before = Values(Blueprint(model.blueprint.data).start)
        """What the config says, before a site's preset or anyone else changed a setting."""
        self.fields = {**model.family.fields, **model.blueprint.head.fields}
        self.notes: list[str] = []
        self.data: Json = _cleaned(model.blueprint.data)
        self.type = self.data["model_type"] = _built_as(model.family.model_type)
        self.text = self.data
        """The section that holds the language model's keys."""
        self.text_type = f"{self.type}_text" if self.type in OWN_TEXT_TYPES else self.type
        if isinstance(width := self.fields["width"], Under):
            self.text = section(self.data, width.section)
        if self.type in CHOSEN_TEXT_TYPES:
            chosen = self.text.get("model_type") or CHOSEN_TEXT_TYPES[self.type]
            self.text_type = self.text["model_type"] = _built_as(chosen)

    def has(self, key: str) -> bool:
        return key in self.fields

    def field(self, key: str) -> object:
        return _located(self.fields.get(key), self.data)[0]

    def changed(self, *keys: str) -> bool:
        return any(self.has(key) and self.values[key] != self.before[key] for key in keys)

    def put(self, names: Names, value: object) -> None:
        put(self.text, names, value)

    def update(self, name: str, value: object) -> None:
        """For a key that transformers works out for itself unless it is given."""
        if self.text.get(name) not in (None, "auto"):
            self.text[name] = value

    def write_fields(self) -> None:
        """Every setting is stated, so that the file does not lean on one version's defaults."""
        _write_all(self.fields, self.data, self.values, self.model.blueprint.settings)


def section(data: Json, name: str) -> Json:
    if name and not isinstance(data.get(name), dict):
        data[name] = {}
    return data[name] if name else data


def put(data: Json, names: Names, value: object) -> None:
    """Under each spelling that is present, or else under the type's own, which is the last."""
    spellings = (names,) if isinstance(names, str) else names
    data.update(dict.fromkeys([n for n in spellings if n in data] or spellings[-1:], value))


def _write_all(fields: Fields, data: Json, values: Values, stated: tuple[str, ...] = ()) -> None:
    for key, outer in fields.items():
        field, own = _located(outer, data)
        if isinstance(field, Section):
            if inner := own.get(field.section):
                _write_all(field.fields, inner, values[key])
        elif isinstance(field, Flag) and (key in stated or Config(own).find(field.names)):
            put(own, field.names, bool(values[key]))
        elif isinstance(field, Size) and _needs_writing(field, key, own, values, key in stated):
            put(own, field.names, values[key])


def _located(field: object, data: Json) -> tuple[object, Json]:
    """The field itself, and the section that holds its keys."""
    if isinstance(field, Under):
        return _located(field.field, section(data, field.section))
    return field, data


def _needs_writing(field: Size, key: str, data: Json, values: Values, stated: bool) -> bool:
    config = Config(data)
    if config.get(field.names) is not None:
        return True  # Even if it has not changed: we read "768", and transformers does not.
    read = field.read(config, key)
    return stated and not (isinstance(read, Follows) and read.compute(values) == values[key])


def _built_as(model_type: str) -> str:
    return BUILT_AS.get(model_type, model_type)


def _cleaned(data: Mapping[str, Any]) -> Json:
    """A copy of every section. Lists are shared, so they are replaced and never changed."""
    return {
        key: _cleaned(value) if isinstance(value, dict) else value
        for key, value in data.items()
        if key not in OF_THE_CHECKPOINT
    }
