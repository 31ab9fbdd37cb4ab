"""PEFT's LoraConfig for the adapters that were counted."""

import json

from ...errors import cannot
from ...model import fields as f
from ...model.model import Model
from ...render.words import peft_line
from .result import Export

USUAL_RANK = 16


def lora_export(model: Model) -> Export:
    if not model.lora:
        raise cannot("lora", "A LoraConfig needs a rank, and this model has no LoRA.", USUAL_RANK)
    rank = model.values[f.lora]
    arguments = {"r": rank, "lora_alpha": 2 * rank} | model.lora.arguments
    if model.blueprint.task == "ForCausalLM" and not model.has(f.decoder_layers):
        arguments["task_type"] = "CAUSAL_LM"
    lines = "".join(
        f"    {key}={value if isinstance(value, int) else json.dumps(value)},\n"
        for key, value in arguments.items()
    )
    usage = (
        "from peft import get_peft_model\nfrom lora_config import config\n\n"
        "model = get_peft_model(model, config)\nmodel.print_trainable_parameters()\n"
        f"# {peft_line(model.inventory)}\n"
    )
    note = "lora_alpha scales the adapters’ output and changes no count; twice the rank is common."
    text = f"from peft import LoraConfig\n\nconfig = LoraConfig(\n{lines})\n"
    return Export(text, "lora_config.py", usage, (note,))
