"""A config that comes as Python or YAML, and not as JSON."""

import re
from typing import Any

from ..errors import quote
from ..model.config import refuse
from ..model.settings import SETTINGS
from .dialects import SECTIONS, model_section, plain, translated
from .python_config import LONGEST_TEXT, configs_in

DEEPEST = 16
MOST_CANDIDATES = 1_000
_YAML_WORDS = {"true": True, "yes": True, "false": False, "no": False, "null": None, "~": None}
_PASTED_MARKS = str.maketrans("“”\u2018\u2019\xa0", "\"\"'' ", "\ufeff\u200b")
_SIZE_KEYS = r"\b(n_embd|emb_dim|n_layers?)\b"


def parse_foreign(text: str) -> dict[str, Any] | None:
    """None if there is no config in it whose keys we know."""
    if len(text) > LONGEST_TEXT:
        return None
    text = text.translate(_PASTED_MARKS)
    if fenced := re.search(r"(?ms)^```\w*\n(.*?)^```", text):
        text = "\n" * text.count("\n", 0, fenced.start(1)) + fenced[1]
    fault = None
    try:
        if found := _only_config(configs_in(text)):
            return found
    except SyntaxError as error:
        fault = error
    if "{" not in text[:1] and (section := model_section(_yaml(text))):
        return dict(section)
    if fault and re.search(_SIZE_KEYS, text) and re.search(r"(?m)^\s*[\w: ]+=|^\s*\w+\(", text):
        refuse(f"This is not valid Python: {quote(fault.msg, 100)} at line {fault.lineno}.")
    return None


def _only_config(found: list[tuple[str, dict[str, Any]]]) -> dict[str, Any] | None:
    """Of all that look like a config, the most complete. Two that differ are refused."""
    best: dict[str, tuple[str, dict[str, Any]]] = {}
    fewest = len(SETTINGS)
    if len(found) > MOST_CANDIDATES:
        refuse("This is too much Python to search for a config. Give the config alone.")
    configs = {id(keys) for _, keys in found if model_section(keys, depth=0)}
    for name, keys in found:
        # A scope's dicts and classes are in `found` under their own names.
        own = {k: v for k, v in keys.items() if k in SECTIONS or id(v) not in configs}
        if section := model_section(own, depth=0 if name == "the variables" else 2):
            config = {key: plain(value) for key, value in section.items()}
            missing, described = translated(config)
            if missing < fewest:
                best, fewest = {}, missing
            if missing == fewest:
                best.setdefault(described, (name, config))
    if len(best) > 1 and not fewest:
        names = ", ".join(quote(name) for name, _ in [*best.values()][:8])
        refuse(f"There are {len(best)} different configs here: {names}. Give one of them.")
    return next((config for _, config in best.values()), None)


def _yaml(text: str) -> dict[str, Any]:
    """Nested keys and their scalars, which is all that a model's config has. Lists are skipped.

    The core has only the standard library, which reads no YAML.
    """
    top: dict[str, Any] = {}
    parents: list[tuple[int, dict[str, Any], str]] = []
    list_indent = None
    for line in text.expandtabs(2).split("\n"):
        line = re.sub(r"(^|\s)#.*", "", line[:1000]).rstrip()
        indent = len(line) - len(line.lstrip())
        if not line or (list_indent is not None and indent > list_indent):
            continue
        list_indent = indent if line.lstrip().startswith("- ") else None
        pair = re.fullmatch(r"""["']?([\w.<-]+)["']? *:(?: +(.*?),?)?""", line.lstrip())
        if not pair:
            continue
        parents = [parent for parent in parents if parent[0] < indent][:DEEPEST]
        section = top
        if parents:
            _, owner, key = parents[-1]
            section = owner[key] = owner[key] if isinstance(owner[key], dict) else {}
        section[pair[1]] = _scalar(re.sub(r"^(&\S+|!!\S+) *", "", pair[2] or "") or "null")
        if section[pair[1]] is None:
            parents.append((indent, section, pair[1]))
    return top


def _scalar(text: str) -> object:
    if re.fullmatch(r"-?\d[\d_]{0,24}", text):
        return int(text.replace("_", ""))
    if re.fullmatch(r"-?\d+(\.\d*)?([eE][-+]?\d+)?", text):
        return float(text)
    return None if text == "None" else _YAML_WORDS.get(text.lower(), text.strip("\"'"))
