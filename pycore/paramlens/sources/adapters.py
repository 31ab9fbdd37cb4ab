"""An adapter_config.json: its base model among the presets, with its LoRA as settings."""

import re
from collections.abc import Mapping
from typing import Any

from ..errors import ModelError, quote
from ..model.config import refuse
from ..model.editing import edit
from ..model.lora import TASK_TYPES, Targets
from ..model.model import Model
from ..model.settings import SETTINGS
from ..numerals import exact
from .presets import entries, is_preset, preset

Adapter = Mapping[str, Any]
NOT_MODELLED = (
    *("rank_pattern", "layers_to_transform", "exclude_modules", "target_parameters", "lora_bias"),
    *("trainable_token_indices", "layer_replication", "use_qalora", "ensure_weight_tying"),
    *("arrow_config", "use_bdlora", "velora_config", "kasa_config", "monteclora_config"),
)
"""Keys that change what is trained."""
_SAME_SHAPE = r"(?i)^meta-|(-(hf|instruct|chat|it|pt|base|unsloth|bnb|[48]bit))+$"
"""The parts of a name that tell a model's releases apart, and not its sizes."""


def from_adapter_config(config: Adapter) -> Model:
    said = f"This is an adapter's config (adapter_config.json). {summary(config)}".rstrip()
    name = _base_name(config)
    if obstacle := _obstacle(config):
        on = f"its base model, {quote(name, 100)}" if name else "its base model"
        advice = "We need the config.json of that model alone, or the adapter's weights."
        refuse(f"{said} We cannot count it on {on}: {obstacle}. {advice}")
    base = base_of(config)
    settings = {"lora": config["r"], "lora_targets": _targets(config)}
    settings |= {"dora": 1} if config.get("use_dora") else {}
    saved = config.get("modules_to_save") or []
    if not base:
        source = f"hf:{name}" if name else "the base model's config.json"
        given = " ".join(f"{key}={value}" for key, value in settings.items())
        refuse(
            f"{said} Its base model{f', {quote(name, 100)},' * bool(name)} is not a preset. "
            f"For its share, open {source} and set {given}{' and lora_whole' * bool(saved)}."
        )
    try:
        targets = Targets(base)
        ends = [end for end, module in targets.ends.items() if module.name in saved]
        if len(ends) < len(set(saved)):
            refuse("Of its modules_to_save, we count only the token table and the output head.")
        # PEFT passes over a name that matches nothing, as long as another does.
        names = [name for name in settings["lora_targets"].split(",") if targets.reaches(name)]
        settings["lora_targets"] = ",".join(names) or settings["lora_targets"]
        whole = "both" if len(ends) == 2 else next(iter(ends), "none")
        return edit(base, settings | {"lora_whole": whole})
    except ModelError as error:
        refuse(f"{said} We cannot count it on {base.title}, its base model. {error}")


def summary(config: Adapter, trained: int = 0) -> str:
    """Its rank and targets and, given how many parameters it trains, its share of its base."""
    rank, targets, said = config.get("r"), _targets(config), []
    if type(rank) is int and 0 < rank < 10**9:
        listed = "all linear layers" if targets == "all" else targets.replace(",", ", ")
        said.append(f"Its rank is {exact(rank)}{f', on {listed}' * bool(targets)}.")
    if trained > 0 and (base := base_of(config)):
        total = base.inventory.total
        said.append(f"It trains {100 * trained / total:.3g}% as many parameters as the "
                    f"{exact(total)} of {base.title}.")  # fmt: skip
    elif trained > 0 and (name := _base_name(config)):
        said.append(f"For its share of that model, count hf:{name}.")
    return " ".join(said)


def base_of(config: Adapter) -> Model | None:
    name = config.get("base_model_name_or_path")
    if not isinstance(name, str) or len(name) > 200:
        return None
    own = _plain(name)
    for key, entry in entries().items():
        if entry.source.startswith("https://huggingface.co/") and _plain(entry.source) == own:
            return preset(key)
    return preset(own) if is_preset(own) else None


def _plain(name: str) -> str:
    return re.sub(_SAME_SHAPE, "", name.rstrip("/").rpartition("/")[2]).lower()


def _base_name(config: Adapter) -> str:
    """A link may carry it, so it is given only if it looks like the Hub's."""
    name = config.get("base_model_name_or_path")
    return name if isinstance(name, str) and re.fullmatch(r"\w[\w.-]*/[\w.-]+", name) else ""


def _targets(config: Adapter) -> str:
    """As our setting has them. Empty for a regular expression, or anything else."""
    given = config.get("target_modules")
    if isinstance(given, list) and all(isinstance(name, str) for name in given):
        try:
            return str(SETTINGS["lora_targets"].read(",".join(sorted(given)) + ","))
        except ModelError:
            return ""
    return "all" if given == "all-linear" else ""


def _obstacle(config: Adapter) -> str:
    kind, rank, saved = (config.get(key) for key in ("peft_type", "r", "modules_to_save"))
    if str(kind).upper() != "LORA":
        return f"its peft_type is {quote(str(kind))}, and we count only LORA"
    if type(rank) is not int or not 0 < rank < 10**9:
        return "it gives no rank"
    if not _targets(config):
        return "its target_modules are not a list of names"
    if config.get("task_type") in TASK_TYPES.values():
        return "it trains a new head, and does not say for how many labels"
    if saved and not (isinstance(saved, list) and all(isinstance(name, str) for name in saved)):
        return "its modules_to_save are not a list of names"
    used = [key for key in NOT_MODELLED if config.get(key) not in (None, False, [], {}, "")]
    used += ["layers_to_transform"] * (config.get("layers_to_transform") == 0)
    used += ["bias"] * (config.get("bias", "none") != "none")
    return f"we do not model its {used[0]}" if used else ""
