"""A model's name in an image, which has no controls and is seen by others than its owner."""

import re

from ..model.model import Model
from ..model.settings import SETTINGS, Choice, Switch
from ..numerals import exact
from .words import describe, is_custom, lora_name


def full_name(model: Model) -> str:
    """GPT-2 small with an untied head and a vocabulary of 256,000; this Llama checkpoint."""
    name = describe(model)
    if model.nickname:
        return name
    if is_custom(model.base):
        changes = [_change(model, key) for key in model.base.changes]
        *first, last = [*changes, lora_name(model)] if model.lora else changes
        name = f"{model.title} with {', '.join(first)}{' and ' * bool(first)}{last}"
    return re.sub(r"^(a variant of )?your ", r"\1this ", name)


def _change(model: Model, key: str) -> str:
    """An untied head; 6 layers; a vocabulary of 256,000; positions set to Rotary."""
    setting, value = SETTINGS[key], model.value(key)
    if isinstance(setting, Switch):
        return setting.states[value]
    label = setting.label if setting.label[1].isupper() else setting.label.lower()
    if isinstance(setting, Choice):
        return f"{label} set to {setting.options.get(str(value), value)}"
    if label.split(" per ")[0].endswith("s"):
        return f"{exact(value)} {re.sub(r's(?= per|$)', '', label) if value == 1 else label}"
    return f"{'an' if label[0] in 'aeiouF' else 'a'} {label} of {exact(value)}"
