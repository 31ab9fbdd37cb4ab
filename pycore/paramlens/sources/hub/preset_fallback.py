"""The preset that a Hub name stands for, to offer when its own files cannot be read."""

import re

from ..presets import is_preset, preset

_SAME_SHAPE = (
    r"[-_](instruct|it|pt|chat|hf|base|thinking|deduped|uncased|gguf|awq|gptq|fp8|bf16|original"
    r"|v0\.\d|\d{4}|\d+b-\d+e|a\d+b|(?P<billions>\d+)b)$"
)
"""Endings that tell how a model was trained or stored, or that repeat its size."""


def preset_for(repo: str) -> str | None:
    """Never by a mere prefix: Phi-4-mini is not Phi-4."""
    name = re.sub(r"^(meta|nvidia)-", "", repo.rpartition("/")[2].lower())
    billions = None
    while not is_preset(name):
        if not (ending := re.search(_SAME_SHAPE, name)):
            return None
        name, billions = name[: ending.start()], ending["billions"] or billions
    model = preset(name)
    if billions and abs(int(billions) * 10**9 - model.inventory.total) > model.inventory.total / 8:
        return None
    return model.name
