"""The settings that a model can have, with their limits, and how each reads a raw value."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..errors import ModelError, Problem, closest, quote
from ..numerals import LONGEST_NUMBER, NumeralError, exact, parse_whole

Value = int | str

ON = ("1", "true", "on", "yes")
OFF = ("0", "false", "off", "no")
MOST_NAMES = 64
_MODULE_NAME = re.compile(r"[\w.]{1,100}", re.ASCII)


class Number(NamedTuple):
    key: str
    label: str
    hint: str
    limits: tuple[int, int]
    usual: tuple[int, int]
    """The range that sliders and sweeps cover."""

    def read(self, text: str) -> int:
        low, high = self.limits
        try:
            number = parse_whole(text)
        except NumeralError as error:
            near = None if error.nearest is None else min(max(error.nearest, low), high)
            raise ModelError(Problem(self.key, f"{self.label} {error}.", near)) from None
        if text.strip().startswith("+"):
            message = f"{self.label} is the whole size, not a change such as {quote(text)}."
            raise ModelError(Problem(self.key, message))
        if number < low:
            cause = "cannot be negative" if number < 0 else f"must be at least {exact(low)}"
            raise ModelError(Problem(self.key, f"{self.label} {cause}.", low))
        if number > high:
            cause = f"is over the limit of {exact(high)}"
            raise ModelError(Problem(self.key, f"{self.label} {cause}.", high))
        return number


class Switch(NamedTuple):
    key: str
    label: str
    hint: str
    effects: tuple[str, str]
    """What turning it off, and on, does to the model."""
    states: tuple[str, str]
    """Off and on, as they follow "a model with"."""

    def read(self, text: str) -> int:
        word = text.strip().lower()
        if word not in ON + OFF:
            message = f"{self.label} is 1 (on) or 0 (off), not {quote(text)}."
            raise ModelError(Problem(self.key, message))
        return int(word in ON)


class Choice(NamedTuple):
    key: str
    label: str
    hint: str
    options: Mapping[str, str]
    """Each value, and its label."""

    def read(self, text: str) -> str:
        word = text.strip().lower()
        if word not in self.options:
            message = f"{self.label} is one of {', '.join(self.options)}, not {quote(text)}."
            raise ModelError(Problem(self.key, message, closest(word, self.options)))
        return word


class ModuleNames(Choice):
    """One of the options, or names as PEFT's target_modules has them: q_proj,v_proj."""

    __slots__ = ()

    def read(self, text: str) -> str:
        word = text.strip().lower().replace("all-linear", "all")
        if word in self.options:
            return word
        names = re.findall(r"[^\s,+'\"\[\]]+", text)
        if not 0 < len(names) <= MOST_NAMES or not all(map(_MODULE_NAME.fullmatch, names)):
            message = (
                f"{self.label} are one of {', '.join(self.options)}, or names of modules such as "
                f"q_proj,v_proj, not {quote(text)}."
            )
            raise ModelError(Problem(self.key, message))
        return ",".join(dict.fromkeys(names))


Setting = Number | Switch | Choice


def noun(setting: Setting) -> str:
    """Its label within a sentence: vocabulary; FFN width."""
    return setting.label if setting.label[1].isupper() else setting.label.lower()


def as_text(raw: object) -> str:
    """A value from Python as someone would type it, so that one reader serves every host."""
    if isinstance(raw, int) and abs(raw) >= 10**LONGEST_NUMBER:
        return f"{'-' if raw < 0 else ''}1e{LONGEST_NUMBER}"  # str() refuses huge integers.
    return str(raw)


def show(value: Value) -> str:
    return value if isinstance(value, str) else exact(value)


MILLION = 1_000_000
BILLION = 1_000_000_000


def _bias(key: str, label: str, where: str) -> Switch:
    effects = (f"{where} lose their bias", f"{where} gain a bias")
    return Switch(key, label, f"A bias on {where}", effects, (f"no {label}", label))


def _size(key: str, label: str, hint: str, usual: tuple[int, int], low: int = 1) -> Number:
    return Number(key, label, hint, (low, MILLION), usual)


def _inner_width(key: str, label: str, hint: str, low: int = 1) -> Number:
    return Number(key, label, hint, (low, 10 * MILLION), (64, 65_536))


def _depth(key: str, label: str, hint: str) -> Number:
    return Number(key, label, hint, (0, 10 * MILLION), (0, 128))


VOCAB = Number("vocab", "Vocabulary", "tokens it knows", (1, BILLION), (256, MILLION))
MAIN_SWITCHES = ("tied", "qkv_bias")
"""The two beside the figure. A preset with only these changed is still called by its name."""
TARGET_WORDS = {
    "qv": "Q and V",
    "qkv": "Q, K and V",
    "attention": "Attention",
    "ffn": "Feed-forward",
    "experts": "Experts",
    "all": "All linear",
}
LORA_SETTINGS = ("lora", "lora_targets", "lora_whole", "dora")
"""Every model takes these, and lists them only while `lora` is on."""
SETTINGS: dict[str, Setting] = {
    setting.key: setting
    for setting in (
        Switch(
            "tied",
            "Weight tying",
            "One table for both input and output",
            ("the output head gets its own table", "the output head reuses the token table"),
            ("an untied head", "a tied head"),
        ),
        _bias("qkv_bias", "QKV bias", "queries, keys and values"),
        VOCAB,
        Number("context", "Context", "tokens it reads at once", (1, BILLION), (64, 1_048_576)),
        _size("width", "Width", "numbers per token", (32, 16_384)),
        _depth("layers", "Layers", "how deep it is"),
        _depth("decoder_layers", "Decoder layers", "after the encoder’s"),
        _size("heads", "Heads", "in each attention", (1, 256)),
        _inner_width("ffn", "FFN width", "inside feed-forward"),
        _size("experts", "Experts", "in each layer that has them", (1, 1024), low=0),
        _size("experts_per_token", "Experts per token", "the router’s pick", (1, 64), low=0),
        _inner_width("expert_ffn", "Expert width", "inside each expert"),
        _size("state", "State size", "remembered per channel", (4, 512)),
        _size("kv_heads", "Key-value heads", "shared by the heads", (1, 256)),
        _size("head_dim", "Head size", "numbers per head", (8, 512)),
        _size("q_rank", "Query rank", "of the latent; 0 for none", (0, 8192), low=0),
        _size("kv_rank", "Key-value rank", "of the latent", (16, 4096)),
        _size("shared_experts", "Shared experts", "used by every token", (0, 16), low=0),
        _inner_width("shared_ffn", "Shared width", "inside the shared expert", low=0),
        _depth("dense_layers", "Dense layers", "the first, without experts"),
        _size("expand", "Expansion", "mixer width ÷ width", (1, 8)),
        _size("ssm_heads", "Mixer heads", "in each state-space layer", (1, 512)),
        _size("ssm_head_dim", "Mixer head size", "numbers per mixer head", (8, 512)),
        _size("conv", "Convolution", "tokens in its window", (1, 16)),
        _size("embedding_width", "Embedding width", "of the token table", (16, 16_384)),
        _size("image", "Image size", "pixels along a side", (16, 1024)),
        _size("patch", "Patch size", "pixels along a side", (2, 64)),
        _size("labels", "Labels", "classes, if it is a classifier", (1, 32_768), low=0),
        Switch(
            "gated",
            "Gated FFN",
            "A third matrix gates the other two",
            ("feed-forward loses its gate matrix", "feed-forward gains a gate matrix"),
            ("no FFN gate", "a gated FFN"),
        ),
        _bias("output_bias", "Output bias", "attention’s outputs"),
        _bias("ffn_bias", "FFN bias", "feed-forward matrices"),
        Choice(
            "positions",
            "Positions",
            "only learned ones need a table",
            {"learned": "Learned", "rotary": "Rotary", "none": "None"},
        ),
        Choice(
            "norm",
            "Norm",
            "RMSNorm has no bias",
            {"layer": "LayerNorm", "rms": "RMSNorm", "none": "None"},
        ),
        _size("lora", "LoRA rank", "0 trains every weight", (0, 256), low=0),
        ModuleNames("lora_targets", "LoRA targets", "the matrices that it adapts", TARGET_WORDS),
        Choice(
            "lora_whole",
            "Trained whole",
            "beside the adapters",
            {"none": "Nothing", "table": "Token table", "head": "Output head", "both": "Both"},
        ),
        Switch(
            "dora",
            "DoRA",
            "A trained length for each adapted output",
            ("the adapters lose their magnitudes", "each adapted output gains a magnitude"),
            ("no DoRA", "DoRA"),
        ),
    )
}
