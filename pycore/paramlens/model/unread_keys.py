"""Warnings about keys that look like a size or a switch, but that the family did not read.

Published configs are full of keys that decide no tensor, so being unread is not enough: a key
must misspell one that was looked for, or name a size or a switch and disagree with the count.
"""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..errors import quote
from . import fields as f
from .config import Config, refuse
from .expressions import Values
from .layers import Block, TensorSpec
from .readers import Fields, Tower, Under
from .settings import as_text

_N = "(n|num|nb|numberof)?"
_SIZE = "(size|dim|dimension|width)"
SPELLINGS = {
    "vocab": f"{_N}vocab(ulary|s)?(size|len|length)?",
    "context": f"{_N}(ctx|positions?)|(max)?(context|ctx|seq|sequence)(len|length|size|window)?"
    "|blocksize|maxposition(s|embeddings)?",
    "width": f"{_SIZE}|dmodel|(hidden|model){_SIZE}|{_N}(emb|embd|embed|embedding){_SIZE}?",
    "layers": f"{_N}(hidden|transformer)?(layer|block)(s|count)?|depth",
    "heads": f"{_N}(attention|attn|query|q)?head(s|count)?",
    "kv_heads": f"{_N}(kv|keyvalue){_N}(heads?|groups)|{_N}head(s|count)?kv|{_N}querygroups"
    "|multiquerygroupnum|nlocalheads",
    "head_dim": f"(attention|attn)?head{_SIZE}|dhead|dimhead|dkv|kvchannels",
    "ffn": f"(intermediate|inter|ffn?|mlp|feedforward|inner)(hidden)?({_SIZE}|length)|ffn|dffn?"
    "|[nd]inner|dimfeedforward",
    "experts": f"(moe)?{_N}(local|routed)?expert(s|count)?",
    "experts_per_token": f"{_N}(expertspertok(en)?|(active|activated|selected)experts)|moetopk",
    "expert_ffn": f"(moe|expert)(intermediate|inter|ffn|hidden){_SIZE}",
    "tied": "(tied?|shared?)(word|inputoutput)?(embed(ding)?s?|weights)|tied|weighttying",
    "qkv_bias": "(use|add)?(qkv|attention|attn)?bias",
    "ffn_bias": "(use)?(mlp|ffn)bias",
    "qk_norm": "(use|apply)?qk(layer|rms)?norm",
}
"""What transformers and other libraries call each setting, in lower case and with no joins."""
FFN_RATIOS = "(ffn|mlp)(dim)?(ratio|mult|multiplier)|multipleof"
TEXT_SECTIONS = "(text|llm|lm|language)(model)?(config|cfg)?|model(args|config)?|config|params"
PARTS = r"(?!init_)\w+_(config|cfg|tower|encoder)|\w*projector\w*"
_SIZES_AND_SWITCHES = (
    r"size|dims?|width|rank|depth|layers?|heads?|experts?|groups?|n|num|freq|interval|step"
    r"|bias|\w*norm|gated?|gating|sinks?|embed|embeddings?|lora|moe"
)
_NO_TENSORS = (
    r".*(rope|rotary|token_id|token_index|window|chunk|max_|dtype|nextn|mtp|quantiz|compression).*"
    r"|ep_size|qk_head_dim|norm_topk_prob|num_(beam\w+|return_sequences|labels)|.*ngram_size"
    r"|(is)?_.*"
)
MOST_KEYS = 300
MOST_WARNINGS = 6
FOREIGN_SIZES = 3
"""With this many sizes missing and under other names, the file is another library's."""


class _Stray(NamedTuple):
    path: str
    key: str
    value: object
    meant: str | None
    """By its whole path."""
    matters: bool = True
    is_foreign: bool = False
    is_overruled: bool = False
    """Whether the config states `meant` too, with another value."""

    @property
    def shown(self) -> str:
        name = quote(self.path + self.key, 80)
        return name if isinstance(self.value, dict) else f"{name} ({json.dumps(self.value)})"


def unread_key_warnings(
    config: Config, fields: Fields, values: Values, specs: Block, kind: str
) -> list[str]:
    """Call this once `fields` have been read from `config`. `kind` is the model type."""
    nested = {r.section for r in fields.values() if isinstance(r, Under) and r.section}
    strays = list(_strays([config, *map(config.section, sorted(nested))], fields, values))
    for field, reader in fields.items():
        if isinstance(reader, Tower) and reader.section:
            strays += _strays([config.section(reader.section)], reader.fields, values[field])
    strays = [stray for stray in strays if not _asks_for_norms_it_has(stray, specs)]
    foreign = [stray for stray in strays if stray.is_foreign]
    if len({s.meant for s in foreign}) >= FOREIGN_SIZES and any(s.matters for s in foreign):
        listed = ", ".join(f"{s.shown} for {s.meant}" for s in foreign[:12])
        refuse(
            f"The config's sizes have names that transformers' {kind} ignores: {listed}. "
            "Give each size under transformers' key, or give the model's weight files."
        )
    warnings = [_warning(stray, kind) for stray in strays if stray.matters]
    if len(warnings) > MOST_WARNINGS:
        rest = len(warnings) - MOST_WARNINGS + 1
        warnings[MOST_WARNINGS - 1 :] = [f"{rest} more keys are not counted either."]
    return warnings


def unknown_keys(config: Config) -> Iterator[str]:
    """For a type that we lack: unread keys that only sound like a part, a size or a switch."""
    for key, value in config.data.items():
        name = str(key).lower()
        if config.knows(name) or name in config.asked or re.fullmatch(_NO_TENSORS, name):
            continue
        # `_judged` has compared every setting with the count, except a switch for QK norms.
        is_compared = isinstance(value, int) and _setting(_plain(name)) not in (None, "qk_norm")
        is_off = value in (None, [], {}) or (value == 0 and "norm" not in name)
        is_every_layer = value == 1 and name.endswith(("freq", "interval", "step"))
        is_rate = isinstance(value, float) and value < 1
        if is_compared or is_off or is_every_layer or is_rate:
            continue
        words = name.split("_")
        if re.fullmatch(PARTS, name) or any(re.fullmatch(_SIZES_AND_SWITCHES, w) for w in words):
            yield f"{config.path}{key}"
    for section in config.sections.values():
        yield from unknown_keys(section)


def _asks_for_norms_it_has(stray: _Stray, specs: Block) -> bool:
    """A publisher's own code may have a switch for QK norms that transformers always builds."""
    names = (spec.name for spec in specs if isinstance(spec, TensorSpec))
    is_switch = not stray.meant and _setting(_plain(stray.key)) == "qk_norm"
    return is_switch and any(re.search("(query|key).*norm", name) for name in names)


def _warning(stray: _Stray, kind: str) -> str:
    start = f"The config's {stray.shown} is not counted: transformers' {kind}"
    if stray.is_overruled:
        return f"{start} reads {stray.meant} instead, and the two disagree."
    return f"{start} does not read it." + (f" Did you mean {stray.meant}?" if stray.meant else "")


def _strays(sections: list[Config], fields: Fields, values: Values) -> Iterator[_Stray]:
    """`sections` together describe one model: the language model, or a tower."""
    for section in sections:
        # Sorted, as a link's keys are. A key's own section is the likeliest home for it.
        unread = sorted(str(key) for key in section.data if section.asked.get(key) != key)
        homes = sorted(sections, key=lambda home: home is not section)
        for key in islice((k for k in unread if _could_count(k, section.data.get(k))), MOST_KEYS):
            if stray := _judged(section, key, homes, fields, values):
                yield stray


def _judged(
    section: Config, key: str, homes: list[Config], fields: Fields, values: Values
) -> _Stray | None:
    value, plain = section.data[key], _plain(key)
    if isinstance(value, dict):
        return _section(section, key, homes)
    if key in section.asked and _text(section.data.get(section.asked[key])) == _text(value):
        return None  # Another spelling of it was read, and the two agree.
    setting = _setting(plain)
    is_ratio = bool(re.fullmatch(FFN_RATIOS, plain))
    if setting == "context" and (f.positions not in fields or values[f.positions] != "learned"):
        return None
    asked = [(home, name) for home in homes for name in home.asked.values()]
    wanted = "ffn" if is_ratio else setting
    meant = [(home, name) for home, name in asked if _plain(name) == plain]
    meant += [(home, name) for home, name in asked if wanted and _setting(_plain(name)) == wanted]
    if not wanted:
        meant += [(home, name) for home, name in asked if _is_misspelling(key, name, home)]
    field = f.BY_NAME.get(setting or "")
    counted = _text(values[field]) if field and field in fields else None
    if not meant:
        # The type has no key for this. Only the language model's values are all its real ones.
        is_language = values.outer is None
        # Where key-value heads are not a choice, transformers saves one for each head.
        is_filler = setting == "kv_heads" and counted and _text(value) == _text(values[f.heads])
        differs = counted not in (None, _text(value)) and not is_filler and f.kv_rank not in fields
        has_experts = setting == "experts" and not counted and _text(value) not in ("0", "1")
        has_norms = setting == "qk_norm" and not counted and _text(value) == "1"
        found = is_language and (differs or has_experts or has_norms)
        return _Stray(section.path, key, value, None) if found else None
    home, name = meant[0]
    is_stated = home.data.get(name) is not None
    if is_stated and (is_ratio or _text(home.data[name]) == _text(value)):
        return None
    # transformers saves a text section's default, which ties, under a top level that does not.
    if is_stated and setting == "tied" and home is not section and _text(value) == "1":
        return None
    is_foreign = bool(wanted) and home is section and not is_stated and not isinstance(value, bool)
    matters = counted != _text(value)
    return _Stray(section.path, key, value, home.path + name, matters, is_foreign, is_stated)


def _section(section: Config, key: str, homes: list[Config]) -> _Stray | None:
    """A misspelt section, or one that holds the sizes that the language model lacks."""
    value = section.data[key]
    missing = [name for name in section.sections if name not in section.data]
    meant = next((name for name in missing if _is_misspelling(key, name, section)), None)
    if meant:
        return _Stray(section.path, key, value, section.path + meant)
    lacking = {name for home in homes for name in home.asked.values() if name not in home.data}
    if re.fullmatch(TEXT_SECTIONS, _plain(key)) and not lacking.isdisjoint(value):
        return _Stray(section.path, key, value, "text_config" if "text_config" in missing else None)
    return None


def _could_count(key: str, value: object) -> bool:
    is_number = isinstance(value, int | float | str) and re.fullmatch(r"[\d.,]{1,20}", _text(value))
    return len(key) < 60 and not key.startswith("_") and bool(is_number or isinstance(value, dict))


def _text(value: object) -> str:
    """So that true, 1, 1.0 and "1" are equal."""
    word = as_text(value).strip().lower().removesuffix(".0")
    return {"true": "1", "false": "0"}.get(word, word)


def _plain(key: str) -> str:
    return re.sub("[-_. ]", "", key.lower())


def _setting(plain: str) -> str | None:
    return next((key for key, names in SPELLINGS.items() if re.fullmatch(names, plain)), None)


def _is_misspelling(key: str, name: str, home: Config) -> bool:
    """One slip, or two in a long name that is missing. A word more makes another key."""
    typed, right, is_missing = _plain(key), _plain(name), name not in home.data
    if not is_missing and typed + "s" == right:
        return False  # n_group and n_groups are two real keys.
    slips = 2 if is_missing and len(right) >= 10 and typed[:1] == right[:1] else 1
    return len(right) > 4 and key.count("_") <= name.count("_") and _within(slips, typed, right)


def _within(slips: int, a: str, b: str) -> bool:
    """Whether so few letters added, dropped, changed or swapped turn `a` into `b`."""
    while a and a[0] == b[:1]:
        a, b = a[1:], b[1:]
    if a == b or not slips or abs(len(a) - len(b)) > slips:
        return a == b
    mended = ((a[1:], b), (a, b[1:]), (a[1:], b[1:]), (a[1::-1] + a[2:], b))
    return any(_within(slips - 1, *pair) for pair in mended)
