"""A model from a config that is not transformers': nanoGPT's, the book's, Meta's and others."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ..errors import MissingSizeError, ModelError, Problem, quote
from ..families._dialects import Dialect, Keys, dialect_of
from ..model import fields as f
from ..model.blueprint import Blueprint
from ..model.settings import SETTINGS

SECTIONS = ("model", "model_config", "model_args", "config", "cfg", "hyper_parameters", "args")
"""Where a training recipe or a checkpoint keeps the model's own config."""
CHANGES_NO_TENSOR = (
    r"(.*_)?(drop(out)?|pdrop|eps|epsilon|dtype|device|rope|rotary|theta|lr|iters?|steps?|epochs?"
    r"|interval|dir|path|name|seed|batch|decay|beta\d|wandb|eval|log|grad|gradient|warmup|flash"
    r"|compile|backend|dataset|init|initializer|cache|id|softcapping|sliding|checkpoint)(_.*)?"
    r"|learning_rate|hidden_act|pretraining_tp|hf_config|scale_embeddings|parallel_residual"
    r"|gelu_approximate|attention_scores_scalar|layer_types|vocab_source|routed_scaling_factor"
    r"|norm_topk_prob|_.*"
)
MOST_NAMED = 12
MOST_INNER_KEYS = 10
"""Pasted Python can put one large dict under every key of another."""


def model_section(data: Mapping[str, Any], depth: int = 3) -> Mapping[str, Any] | None:
    """The part of `data` that describes a model, if it is in a form that we know."""
    if data.get("model_type") or dialect_of(data):
        return data
    for name in SECTIONS if depth else ():
        inner = data.get(name)
        if isinstance(inner, Mapping) and (found := model_section(inner, depth - 1)):
            # litgpt ties the head in its training settings.
            train = data.get("train")
            ties = train.get("tie_embeddings") if isinstance(train, Mapping) else None
            return found if ties is None else {**found, "tie_embeddings": ties}
    return None


def translated(config: Mapping[str, Any]) -> tuple[int, str]:
    """How many sizes it lacks, and what it describes: by this two configs are told apart."""
    keys, dialect = Keys(config), dialect_of(config)
    with suppress(ModelError):
        described = dialect.translate(keys) if dialect else config
        return len(keys.missing), str(described)
    return len(keys.missing), str(config)


def blueprint_of(data: Mapping[str, Any]) -> Blueprint:
    section = model_section(data) or data
    dialect = dialect_of(section)
    return DialectBlueprint(section, dialect) if dialect else Blueprint(section)


class DialectBlueprint(Blueprint):
    def __init__(self, given: Mapping[str, Any], dialect: Dialect) -> None:
        given = {str(key): plain(value) for key, value in given.items()}
        keys = Keys(given)
        config, settings = dialect.translate(keys)
        if keys.missing:
            raise ask_for(keys.missing, given)
        super().__init__(config)
        self.start |= {f.BY_NAME[k]: v for k, v in settings.items() if f.BY_NAME[k] in self.start}
        self.dialect = dialect.title
        # Text that is not read may be a path on the user's machine, so it stays out of links.
        self.foreign = {
            key: value if keys.asked.get(key) == key or value is None else bool(value)
            for key, value in given.items()
        }
        assumed = f" Assumed: {'; '.join(keys.assumed)}." if keys.assumed else ""
        self.notes = (f"Read as a config for {dialect.title}, as its authors build it.{assumed}",)
        self.warnings = _unknown_keys(keys, dialect)


def plain(value: object, depth: int = 2) -> object:
    """As JSON can hold it: a live config may have a torch.dtype or a class among its values."""
    if isinstance(value, Mapping) and depth and len(value) <= MOST_INNER_KEYS * depth:
        return {str(key): plain(inner, depth - 1) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, 0) for item in value] if depth > 1 else None
    if value is None or isinstance(value, int | float | str):
        return value
    return type(value).__name__


def ask_for(missing: dict[str, str], given: dict[str, Any], text: str = "") -> MissingSizeError:
    """It names the lines to write, in the manner of the config's `text`."""
    dialect = dialect_of(given)
    assert dialect
    sizes = ", ".join(f"{key} ({SETTINGS[name].label.lower()})" for name, key in missing.items())
    before, after = _around_a_key(text, given)
    lines = " and ".join(f"`{before}{key}{after}N`" for key in missing.values())
    verb = "Write" if given.keys() & missing.values() else "Add"
    message = (
        f"This is a config for {dialect.title}, but it does not give {sizes}. "
        f"{verb} {lines}, with your number for {'each ' * (len(missing) > 1)}N."
    )
    error = MissingSizeError(Problem("config", message))
    error.config, error.keys = given, missing
    return error


def _around_a_key(text: str, given: Mapping[str, Any]) -> tuple[str, str]:
    """What `text` puts before a size's key, and between that and its number. JSON's, by default."""
    entry = r"""(["']|\b\w{1,20}\.|\b)(\w{1,40})(["']?(?:: int)? ?[:=] ?) *\d"""
    found = (m for m in re.finditer(entry, text) if m[2] in given)
    return next(((m[1], m[3]) for m in found), ('"', '": '))


def _unknown_keys(keys: Keys, dialect: Dialect) -> tuple[str, ...]:
    unknown = sorted(
        key
        for key, value in keys.data.items()
        if keys.asked.get(key) != key
        and not re.fullmatch(CHANGES_NO_TENSOR, key[:100])
        and value is not None
    )
    if not unknown:
        return ()
    more = f" and {len(unknown) - MOST_NAMED:,} more" * (len(unknown) > MOST_NAMED)
    return (
        f"We do not know {', '.join(map(quote, unknown[:MOST_NAMED]))}{more} in a config for "
        f"{dialect.title}, so the count leaves out any change that "
        f"{'it makes' if len(unknown) == 1 else 'they make'}.",
    )
