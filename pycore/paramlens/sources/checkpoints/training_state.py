"""Which of a file's tensors are the model, and which are the state of its training."""

import re
from collections.abc import Iterable

from .wording import listed

Path = tuple[str, ...]
"""The keys that lead to a tensor. In a state dict, the last has dots."""
MODEL_KEYS = ("model_state_dict", "state_dict", "model_state", "model", "module", "params", "net",
              "network", "model_weights", "weights", "target")  # fmt: skip
_KINDS = {
    "the optimiser's state": r"(\w+_)?opt(im\w*|s?|_state\w*|_[a-z])|param_groups",
    "an averaged copy": r"(\w+_)?(ema|swa|avg|averaged?)(_(model|params|weights|state\w*))?",
    "training state": r"(\w+_)?(schedulers?|scaler|rngs?)(_\w+)?|callbacks|loops|batch_stats"
    r"|(\w+_)?(loss(es)?|step|epoch|iter_num)",
}
DEEPEST = 4


def find_model(paths: Iterable[Path]) -> tuple[dict[Path, str], list[str]]:
    """Each of the model's tensors with its name, and notes on where they were and what was not."""
    kept, where = list(paths), 0
    left_out: dict[str, str] = {}
    while where < DEEPEST and kept:
        groups: dict[str, list[Path]] = {}
        for path in kept:
            groups.setdefault(path[where].partition(".")[0], []).append(path)
        kinds = {key: kind for key in groups if (kind := _kind(key))}
        # A model's own module may have such a name, and an averaged copy may be all that was saved.
        if len(kinds) == len(groups):
            kinds = {key: kind for key, kind in kinds.items() if "averaged" not in kind}
        if _is_state_dict(kept, where):
            kinds = {key: kind for key, kind in kinds.items() if "averaged" in kind}
        rest = {key: group for key, group in groups.items() if key not in kinds}
        inner = [key for key, group in rest.items() if all(len(p) > where + 1 for p in group)]
        dicts = [key for key in inner if _is_state_dict(rest[key], where + 1)]
        named = [key for key in MODEL_KEYS if key in dicts or (key in inner and key == "params")]
        lone = inner if len(rest) == 1 and inner[:1] and inner[0] in MODEL_KEYS else []
        chosen = named[:1] or dicts or lone
        if _is_state_dict(kept, where) or (len(rest) > 1 and not _has_dots(rest, chosen, named)):
            chosen = []
        left_out |= kinds | {key: "other tensors" for key in rest if chosen and key not in chosen}
        kept = [path for key in chosen or rest for path in rest[key]]
        if len(chosen) != 1:
            break
        where += 1
    notes = []
    if kept and where:
        notes.append(f"The model is the checkpoint's {listed(['.'.join(kept[0][:where])])}.")
    if kept and len(chosen) > 1:
        notes.append(f"This adds up several state dicts: {listed(chosen)}.")
    if left_out:
        kinds_left = dict.fromkeys(left_out.values())
        each = (f"{k} ({listed([n for n in left_out if left_out[n] == k])})" for k in kinds_left)
        notes.append(f"Left out: {'; '.join(each)}.")
    return {path: ".".join(path[where:]) for path in kept}, notes


def _kind(key: str) -> str | None:
    return next((k for k, names in _KINDS.items() if re.fullmatch(names, key[:99].lower())), None)


def _is_state_dict(paths: list[Path], depth: int) -> bool:
    return all(len(path) == depth + 1 for path in paths)


def _has_dots(groups: dict[str, list[Path]], chosen: list[str], named: list[str]) -> bool:
    """Whether the chosen are whole models, and not the layers in one tree of parameters."""
    is_wrapper = named[:1] and (named[0] == "params" or "state" in named[0])
    return bool(is_wrapper) or any("." in path[-1] for key in chosen for path in groups[key])
