"""Apply settings that someone typed, linked or passed, or refuse them and say why."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from ..errors import ModelError, Problem, closest, quote
from ..numerals import NumeralError, parse_whole
from . import fields as f
from .family import Divides, Rule
from .model import AUTO, Model
from .settings import LORA_SETTINGS, SETTINGS, Number, Setting, Value, as_text, show
from .valid_values import broken_rules, is_tolerated, nearest

MOST_PROBLEMS = 12
INNER_WIDTHS = ("ffn", "expert_ffn", "shared_ffn")
RATIO = r"(?!\d+\.\d{3}$)(\d\d?(?:\.\d{1,9})?)\s*(?:/\s*([1-9]))?\s*[x×]?"
"""3.5, 4x or 8/3. Not 3.072, which may be 3,072."""
OTHER_TOOLS_KEYS = {
    "vocab_size": "vocab",
    "n_positions": "context",
    "context_length": "context",
    "block_size": "context",
    "n_embd": "width",
    "emb_dim": "width",
    "d_model": "width",
    "hidden_size": "width",
    "n_layer": "layers",
    "num_hidden_layers": "layers",
    "n_head": "heads",
    "num_attention_heads": "heads",
    "n_inner": "ffn",
    "intermediate_size": "ffn",
    "tie_word_embeddings": "tied",
    "num_labels": "labels",
    "r": "lora",
    "rank": "lora",
    "lora_r": "lora",
    "lora_rank": "lora",
    "target_modules": "lora_targets",
    "modules_to_save": "lora_whole",
    "use_dora": "dora",
}


def each_once(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Settings as they were typed. Of two values for one key, neither is silently dropped."""
    found: dict[str, str] = {}
    for key, text in pairs:
        if found.setdefault(key, text) != text:
            both = f"{quote(found[key])} and {quote(text)}"
            raise ModelError(Problem(key, f"{quote(key)} is given twice, as {both}. Keep one."))
    return found


def edit(model: Model, raw: Mapping[str, object]) -> Model:
    """`model` with these values. Where two conflict, the later one is blamed."""
    for key in [key for key in model.blueprint.unknown if key in raw]:
        known = model.blueprint.given(key, SETTINGS[key].read(as_text(raw[key])))
        model, raw = known.replace(model.changes), {k: v for k, v in raw.items() if k != key}
    values: dict[str, Value] = {}
    problems: list[Problem] = []
    for key, value in raw.items():
        try:
            values[key] = read_value(model, key, as_text(value))
        except ModelError as error:
            problems += error.problems
        if len(problems) == MOST_PROBLEMS or not model.blueprint.settings:
            break
    edited = model.replace(values)
    refused = {problem.key for problem in problems}
    problems += [
        _conflict(edited, rule, list(values))
        for rule in broken_rules(edited)
        if not is_tolerated(edited, rule) and refused.isdisjoint(rule)
    ]
    if problems:
        advised = (
            _as_meant(edited, problem, as_text(raw.get(problem.key)).strip())
            or _with_advice(edited, problem)
            for problem in problems
        )
        raise ModelError(*advised)
    _check_buildable(edited, list(values))
    return edited


def idle_settings(model: Model) -> list[str]:
    """A sentence for each changed setting without which the count would be the same."""

    def counts(model: Model) -> object:
        return model.inventory.roles, model.inventory.active, model.inventory.trainable

    said = []
    for key, value in model.changes.items():
        others = {k: v for k, v in model.changes.items() if k != key}
        if key == "lora_targets" and model.lora:
            continue  # It may name the usual ones.
        with suppress(ZeroDivisionError, ModelError):  # The other settings may need this one.
            if counts(Model(model.source, changes=others)) == counts(model):
                said.append(f"The setting {key}={value} does not change this model's count.")
    return said


def asking(unknown: Iterable[str]) -> str:
    what, how = " or the ".join(unknown), " and ".join(f"{key}=N" for key in unknown)
    return f"The tensors’ shapes do not tell the {what}, so set {how}."


def setting_of(model: Model, key: str) -> Setting:
    known = model.blueprint.settings
    if key in known or (known and key in (*LORA_SETTINGS, "labels")):
        return SETTINGS[key]
    if not known:
        noun = "checkpoint" if model.opened and not model.opened.is_live else "model"
        advice = (model.opened and model.opened.way_to_settings) or (
            "To change settings, start from a config.json that we can count, or from a preset."
        )
        message = (
            f"This {noun} is counted from its tensors, so {quote(key)} cannot be set. {advice}"
        )
        raise ModelError(Problem(key, message))
    if key in model.blueprint.waiting:
        raise ModelError(Problem(key, f"{asking(model.blueprint.unknown)} Then {key} can vary."))
    taken = (*known, *LORA_SETTINGS, "labels")
    meant = None if key in SETTINGS else OTHER_TOOLS_KEYS.get(key) or closest(key, taken)
    guess = f" Did you mean {quote(meant)}?" if meant in taken and meant else ""
    message = (
        f"This {model.family.title} has no setting {quote(key)}.{guess} It has {', '.join(known)}."
    )
    raise ModelError(Problem(key, message))


def read_value(model: Model, key: str, text: str) -> Value:
    setting = setting_of(model, key)
    if text.strip().lower() == AUTO and key in model.blueprint.can_follow:
        return AUTO
    return setting.read(text)


def _conflict(model: Model, rule: Rule, order: list[str]) -> Problem:
    other, blamed = sorted(
        (rule.small, rule.large), key=lambda key: order.index(key) if key in order else -1
    )
    return Problem(blamed, statement(model, rule), model.pinned[blamed], conflicts_with=other)


def statement(model: Model, rule: Rule) -> str:
    small, large = (f"{_name(key)} ({show(model.pinned[key])})" for key in (rule.small, rule.large))
    if isinstance(rule, Divides):
        return f"The {small} must divide the {large} evenly."
    return f"The {small} cannot exceed the {large}."


def _check_buildable(model: Model, order: list[str]) -> None:
    """The last line of defence, for sizes that are each valid but together leave nothing."""
    try:
        inventory = model.base.inventory
        sizes = [size for tensor in inventory.tensors for size in (tensor.count, *tensor.shape)]
        sound = inventory.total > 0 and min(sizes) > 0
    except ZeroDivisionError:
        sound = False
    if not sound:
        message = "With these sizes, part of the model would have a size of zero or less."
        raise ModelError(Problem(order[-1] if order else "config", message))
    _ = model.lora  # Refuses targets that the model lacks.


def _name(key: str) -> str:
    return SETTINGS[key].label.lower() if key in SETTINGS else key.replace("_", " ")


def _as_meant(model: Model, problem: Problem, text: str) -> Problem | None:
    """For a change or a ratio that was typed as a size: the size that it stands for."""
    key = problem.key
    if problem.conflicts_with or key not in model.blueprint.settings:
        return None
    size = None
    if text.startswith("+") and isinstance(SETTINGS[key], Number):
        with suppress(NumeralError):
            size = model.value(key) + parse_whole(text)
        advice = f"{problem.message} To add that to {show(model.value(key))}"
    elif key in INNER_WIDTHS and (ratio := re.fullmatch(RATIO, text)) and not text.isdigit():
        size = round(float(ratio[1]) * model.values[f.width] / int(ratio[2] or 1))
        advice = (
            f"{SETTINGS[key].label} is a size, and {quote(text)} looks like a ratio. "
            f"For that many times the width of {show(model.values[f.width])}"
        )
    if size is None or (fix := _suited(model, key, size)) is None:
        return None
    nearly = "" if fix == size else ", the nearest valid value"
    return Problem(key, f"{advice}, type {show(fix)}{nearly}.", fix)


def _with_advice(model: Model, problem: Problem) -> Problem:
    key, other = problem.key, problem.conflicts_with
    if other is not None:
        fix, other_fix = (
            _suited(model, key, problem.fix),
            _suited(model, other, model.pinned[other]),
        )
        ways = {key: fix, other: other_fix}
        named = [f"{_name(k)} {show(v)}" for k, v in ways.items() if v is not None]
        advice = f" Nearest valid values: {', or '.join(named)}." if named else ""
        return problem._replace(message=problem.message + advice, fix=fix, other_fix=other_fix)
    if key not in model.blueprint.settings:
        return problem
    # Text that is no number at all is near to nothing, so the model's own value is offered.
    fix = _suited(model, key, model.value(key) if problem.fix is None else problem.fix)
    kind = "A valid value" if problem.fix is None else "The nearest valid value"
    advice = "" if fix is None else f" {kind} is {show(fix)}."
    return problem._replace(message=problem.message + advice, fix=fix)


def _suited(model: Model, key: str, value: Value | None) -> Value | None:
    """A suggested number, moved to one that the other settings allow."""
    setting = SETTINGS.get(key)
    if key not in model.blueprint.settings:
        return None
    if isinstance(setting, Number) and isinstance(value, int):
        return nearest(model, setting, value)
    return value
