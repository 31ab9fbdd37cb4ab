"""What a config's total leaves out, or assumes."""

import json

from ..errors import quote
from .config import Config
from .family import Family

PREDICTION_LAYER_KEYS = (
    "num_nextn_predict_layers",
    "mtp_num_hidden_layers",
    "num_mtp_modules",
    "num_mtp_layers",
)
QUANTISATION_KEYS = ("quantization_config", "quantization", "compression_config")
MOST_DEFAULTS_NAMED = 8


def notes_on(config: Config, family: Family, ties: bool) -> tuple[str, ...]:
    """Call this after the fields have been read, which is when defaults are filled in."""
    both = (config, config.section("text_config"))
    notes = []
    if any(str(c.get(key) or 0) != "0" for c in both for key in PREDICTION_LAYER_KEYS):
        notes.append(
            "Multi-token-prediction layers are left out. The checkpoint may store them, "
            "but the model runs without them."
        )
    if schemes := [c.get(key) for c in both for key in QUANTISATION_KEYS if c.get(key)]:
        method = schemes[0].get("quant_method") if isinstance(schemes[0], dict) else None
        named = f" with {quote(method)}" if isinstance(method, str) else ""
        notes.append(
            f"The checkpoint is quantised{named}. This is the count before quantisation: "
            "packing and scales change the bytes, not the parameters."
        )
    if config.get("auto_map"):
        notes.append(
            f"The config names its publisher's own code. This is transformers' {family.title}, "
            "which that code may differ from."
        )
    if filled := _defaults_worth_naming(config, ties):
        more = len(filled) - MOST_DEFAULTS_NAMED
        listed = ", ".join(filled[:MOST_DEFAULTS_NAMED]) + (f" and {more} more" if more > 0 else "")
        notes.append(f"Missing keys take transformers' defaults for {family.model_type}: {listed}.")
    return tuple(notes)


def null_flag_warnings(config: Config) -> list[str]:
    """Null may mean "off" or "not set". Where the default is off as well, the two agree."""
    return [
        f"The config's {config.path}{name} is null, which is counted as false. "
        "If it was meant to be left unset, the default is true."
        for name, default in config.null_flags.items()
        if default
    ] + [text for section in config.sections.values() for text in null_flag_warnings(section)]


def _defaults_worth_naming(config: Config, ties: bool) -> list[str]:
    """A missing switch that stays off adds nothing, and is no news. Tying always is."""
    return [
        f"{key} = {json.dumps(value)}"
        for key, value in config.defaulted.items()
        if (ties if key.endswith("tie_word_embeddings") else value)
    ]
