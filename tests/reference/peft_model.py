"""The reference for LoRA: PEFT adapts a model that transformers built on the meta device."""

import re
import warnings
from collections import Counter

from . import meta_model

TASK_TYPES = {
    "ForSequenceClassification": "SEQ_CLS",
    "ForTokenClassification": "TOKEN_CLS",
    "ForQuestionAnswering": "QUESTION_ANS",
}
NEW_HEADS = dict.fromkeys(TASK_TYPES.values(), "classifier|score") | {"QUESTION_ANS": "qa_outputs"}
"""PEFT trains these whole, and fails if they are targets too."""
RANK = 3


def adapted(model, **arguments):
    import peft
    import torch

    with torch.device("meta"), warnings.catch_warnings(action="ignore"):
        return peft.get_peft_model(model, peft.LoraConfig(**arguments))


def counts(config, arguments):
    """[trainable, all], as print_trainable_parameters gives them. None if PEFT refuses."""
    model = meta_model.build(config)
    try:
        return list(adapted(model, **arguments).get_nb_trainable_parameters())
    except (TypeError, ValueError):
        return None


def survey(config):
    """A model's modules by short name, and what PEFT does with "all-linear"."""
    import torch
    from transformers.pytorch_utils import Conv1D

    model = meta_model.build(config)
    prefix = f"{model.base_model_prefix}."
    ends = {"table": _end(model.get_input_embeddings), "head": _end(model.get_output_embeddings)}
    found, shapes, others = {}, Counter(), Counter()
    for path, module in model.named_modules():
        name = _short(path.removeprefix(prefix))
        for end in (end for end, own in ends.items() if own is module):
            sizes = [list(p.shape) for p in module.parameters()]
            found[end] = [name, isinstance(module, torch.nn.Linear | torch.nn.Embedding), sizes]
        if isinstance(module, Conv1D):
            shapes[name, "linear", *module.weight.shape] += 1
        elif isinstance(module, torch.nn.Linear):
            if module is not ends["head"]:
                shapes[name, "linear", *reversed(module.weight.shape)] += 1
        else:
            others[name] += 1
            for leaf, tensor in module.named_parameters(recurse=False):
                if tensor.ndim == 3 and "expert" in path:
                    shapes[f"{name}.{leaf}", "parameter", *tensor.shape[1:]] += len(tensor)
                elif tensor.ndim == 2 and f"{name}.{leaf}".endswith("gate.weight"):
                    shapes[f"{name}.{leaf}", "parameter", *tensor.shape] += 1
    found |= {"modules": [[*key, n] for key, n in shapes.items()], "others": dict(others)}
    found["renamed"] = _renamed(model.config.model_type)
    task = next((t for end, t in TASK_TYPES.items() if type(model).__name__.endswith(end)), None)
    try:
        heads = task and rf"(.*\.)?\w*({NEW_HEADS[task]})(\..*)?"
        result = adapted(
            model, r=RANK, target_modules="all-linear", task_type=task, exclude_modules=heads
        )
    except ValueError as error:
        return found | {"error": str(error)[:200]}
    return found | {"all": list(result.get_nb_trainable_parameters())}


def _end(getter):
    try:
        return getter()
    except (NotImplementedError, AttributeError):
        return None


def _short(path):
    """What follows the last index: self_attn.q_proj. An index at the very end is a name."""
    return re.sub(r"^.*\.\d+\.", "", path)


def _renamed(model_type):
    """The names that experts had as modules, which PEFT still takes for their stacked tensors."""
    from peft.utils import transformers_weight_conversion as conversion

    pattern = conversion._MODEL_TO_CONVERSION_PATTERN.get(model_type)
    is_converted = conversion.get_checkpoint_conversion_mapping(model_type) is not None
    return conversion._MOE_TARGET_MODULE_MAPPING.get(pattern, {}) if is_converted else {}
