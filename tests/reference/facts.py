"""Read from transformers what a family should not have to type: see paramlens/model/facts.py."""

import dataclasses
import importlib.util
import inspect
import json
import re
from pathlib import Path

import paramlens

FOLDER = Path(paramlens.__file__).with_name("families") / "recorded"
CHOSEN_ENCODERS = ("clip_vision_model", "siglip_vision_model", "siglip2_vision_model", "pixtral")
FIRST_TOKENS = ("bos_token_id", "eos_token_id", "pad_token_id")


def facts_of(model_type):
    """The facts of this type and of its nested configs, by name. Empty if transformers lacks it."""
    import transformers

    transformers.logging.set_verbosity(transformers.logging.CRITICAL)
    if model_type not in transformers.CONFIG_MAPPING:
        return {}
    return _with_sections(model_type, transformers.CONFIG_MAPPING[model_type])


def record(model_type):
    for name, facts in facts_of(model_type).items():
        lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in facts.items())
        (FOLDER / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _with_sections(name, config_class):
    import transformers

    found, sections = {}, {}
    specs = getattr(config_class, "sub_configs_defaults", None) or config_class.sub_configs
    for key, spec in dict(specs).items():
        nested = getattr(spec, "config_class", spec)
        if nested is transformers.AutoConfig:
            usual = getattr(spec, "model_type", None)
            sections[key] = {"type": usual, "any": True}
            found |= facts_of(usual) if usual else {}
        else:
            is_listed = nested.model_type in transformers.CONFIG_MAPPING
            own = is_listed and transformers.CONFIG_MAPPING[nested.model_type] is nested
            sections[key] = {"type": nested.model_type if own else f"{name}.{key}"}
            found |= _with_sections(sections[key]["type"], nested)
        if if_absent := _plain(getattr(spec, "init_kwargs", None) or {}):
            sections[key]["if_absent"] = if_absent
    facts = {
        "defaults": _defaults(config_class),
        "aliases": _aliases(config_class),
        "classes": _classes(config_class),
        "sections": sections,
    }
    return found | {name: {key: value for key, value in facts.items() if value}}


def _defaults(config_class):
    from transformers import PreTrainedConfig

    common = {field.name: field.default for field in dataclasses.fields(PreTrainedConfig)}
    declared = {}
    for field in dataclasses.fields(config_class):
        value = field.default_factory() if callable(field.default_factory) else field.default
        if field.name not in common or common[field.name] != value:
            declared[field.name] = None if value is dataclasses.MISSING else value
    try:
        usual = config_class()
    except Exception:  # A few classes have no usable defaults.
        usual = None
    declared |= {key: getattr(usual, key) for key in FIRST_TOKENS if usual and key in declared}
    rope = getattr(usual, "rope_parameters", None) or {}
    if rope.get("partial_rotary_factor", 1) != 1:
        declared["partial_rotary_factor"] = rope["partial_rotary_factor"]
    # An export hands out new token ids in this order.
    return _plain({key: declared[key] for key in FIRST_TOKENS if key in declared} | declared)


def _aliases(config_class):
    """Each leads to the name that the class declares, whichever way its attribute_map points."""
    declared = {field.name for field in dataclasses.fields(config_class)}
    return dict(
        (key, alias) if alias in declared and key not in declared else (alias, key)
        for alias, key in config_class.attribute_map.items()
    )


def _plain(values):
    """Only what JSON can hold, and no long lists."""
    kept = {}
    for key, value in values.items():
        text = json.dumps(value, default=lambda _: None)
        kept[key] = json.loads(text) if len(text) <= 100 else None
    return kept


def _classes(config_class):
    """By task: the name without the prefix that all share. Loaders' classes go by their task."""
    import transformers

    auto = importlib.import_module("transformers.models.auto.modeling_auto")
    base = auto.MODEL_MAPPING_NAMES.get(config_class.model_type)
    causal = auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES.get(config_class.model_type)
    path = config_class.__module__.replace("configuration_", "modeling_")
    if not importlib.util.find_spec(path):  # It is built with another type's classes.
        return _classes(getattr(transformers, causal).config_class) if causal else {}
    module = importlib.import_module(path)
    names = [
        name
        for name, model in vars(module).items()
        if inspect.isclass(model)
        and issubclass(model, transformers.PreTrainedModel)
        and model.config_class is config_class
        and "pretrained" not in name.lower()
        and hasattr(transformers, name)
    ]
    prefix = config_class.__name__.removesuffix("Config")
    tasks = {}
    for name in names:
        named = re.fullmatch(r".*(For[A-Z].*)", name)
        if name == causal and not named:
            task = "ForCausalLM"
        elif name == base and not named:
            task = "Model"
        else:
            task = named[1] if named else name.removeprefix(prefix)
        tasks[task] = name
    return tasks
