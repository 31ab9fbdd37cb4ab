"""Record which stored tensors are buffers in transformers' text models, and which are learned.

Usage: python -m tests.reference.buffers
"""

import ast
import json
import re
import warnings
from pathlib import Path
from unittest import mock

from paramlens.sources.checkpoints import names

from . import meta_model

TABLE = Path(names.__file__).with_name("buffers.json")
RECORDING = Path(__file__).with_name("recorded_buffers.json")
TASKS = "CAUSAL_LM MASKED_LM SEQ_TO_SEQ_CAUSAL_LM IMAGE_TEXT_TO_TEXT SPEECH_SEQ_2_SEQ TEXT_ENCODING"
UNSET = {
    "head_dim": 128,
    "num_key_value_heads": 2,
    "vocab_size": 64,
    "n_routed_experts": 4,
    "n_shared_experts": 1,
    "num_experts_per_tok": 2,
}
"""For default configs that leave a size out, and so do not build."""
BALANCING_BIASES = ("e_score_correction_bias", "expert_bias")
IN_GGUF = "exp_probs_b.bias"


def text_types():
    from transformers.models.auto import modeling_auto

    mappings = (getattr(modeling_auto, f"MODEL_FOR_{task}_MAPPING_NAMES") for task in TASKS.split())
    return sorted({model_type for mapping in mappings for model_type in mapping})


def stored_names(model_type):
    """Its buffers, its parameters, and those as they are saved. None if it does not build."""
    if (model := _built(model_type, {}) or _built(model_type, UNSET)) is None:
        return None
    learned = dict(model.named_parameters(remove_duplicate=False))
    buffers = {name: t for name, t in model.state_dict().items() if name not in learned}
    saved = _as_saved(model, learned)
    return {
        "buffers": _tails([*buffers, *_as_saved(model, buffers)]),
        "parameters": _tails([*learned, *saved]),
        "saved": _tails(saved),
    }


def _built(model_type, sizes):
    import torch
    import transformers

    transformers.logging.set_verbosity(transformers.logging.CRITICAL)
    # Some models look for attention kernels on the Hub.
    offline = mock.patch("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    try:
        with offline, torch.device("meta"), warnings.catch_warnings(action="ignore"):
            config = transformers.CONFIG_MAPPING[model_type]()
            if sizes:
                text = config.get_text_config()
                layers = {"layer_types": ["full_attention"] * text.num_hidden_layers}
                for key, size in (sizes | layers).items():
                    if getattr(text, key, 0) is None:
                        setattr(text, key, size)
            return meta_model._default_class(config)(config)
    except Exception:  # Each default that is unsound fails in its own way.
        return None


def _as_saved(model, tensors):
    """save_pretrained gives tensors the names of the publisher's files."""
    from transformers.core_model_loading import revert_weight_conversion

    # Stacked experts would be split into hundreds of matrices, which is slow and tells nothing.
    kinds = {
        _tail(name): name for name, t in tensors.items() if "experts" not in name or t.ndim < 3
    }
    return revert_weight_conversion(model, {name: tensors[name] for name in kinds.values()})


def _tail(name, pieces=99):
    return ".".join(re.sub(r"\.\d+(?=\.)", "", name).split(".")[-pieces:])


def _tails(full_names, pieces=99):
    return sorted({_tail(name, pieces) for name in full_names})


def declared_buffers(model_type):
    """From the source, for the buffers that only a setting switches on."""
    import transformers
    from transformers.models.auto.configuration_auto import model_type_to_module_name

    folder = Path(transformers.__file__).parent / "models" / model_type_to_module_name(model_type)
    source = folder / f"modeling_{folder.name}.py"
    text = source.read_text(encoding="utf-8") if source.exists() else ""
    return {
        node.targets[0].attr
        for node in ast.walk(ast.parse(text if "nn.Buffer(" in text else ""))
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Attribute)
        if re.match(r"(torch\.)?nn\.Buffer\((?!.*persistent=False)", ast.unparse(node.value))
    }


def table_of(models, declared):
    """For each model type, and "" for any: whether a name that ends so is a buffer."""
    seen = {_tail(n, 1) for model in models.values() for kind in model.values() for n in kind}
    general = {leaf: True for leaf in declared - seen if not leaf.isalpha()} | {IN_GGUF: True}
    for name in (name for model in models.values() for name in model["buffers"]):
        if _tail(name, 1) not in ("weight", "bias"):
            general[_tail(name, _telling(name))] = True
    # With no config to tell two models apart, a parameter is never dropped.
    for name in (name for model in models.values() for name in model["saved"]):
        if names.is_buffer(name, general):
            general[_tail(name, max(_telling(name), 2))] = False
    table = {"": general}
    for model_type, model in models.items():
        truth = dict.fromkeys(model["buffers"], True) | dict.fromkeys(model["parameters"], False)
        if any(name.endswith(BALANCING_BIASES) for name in model["parameters"]):
            truth[IN_GGUF] = False
        wrong = [name for name in truth if names.is_buffer(name, general) != truth[name]]
        if wrong:
            table[model_type] = {_tail(name, 3): truth[name] for name in wrong}
    return table


def _telling(name):
    """How many last pieces tell: anybody may learn a `shift` or a `router_bias`."""
    leaf = _tail(name, 1)
    return 3 if leaf.isalpha() else 2 if re.fullmatch(r"[a-z]+_bias", leaf) else 1


def record():
    found = {model_type: stored_names(model_type) for model_type in text_types()}
    models = {model_type: model for model_type, model in found.items() if model}
    table = table_of(models, set().union(*map(declared_buffers, found)))
    TABLE.write_text(json.dumps(table, indent=1, sort_keys=True) + "\n")
    leaves = {_tail(name, 1) for model in models.values() for name in model["buffers"]}
    lines = []
    for model_type, model in models.items():
        # Only the parameters that could be taken for buffers.
        near = [n for n in model["parameters"] if _tail(n, 1) in leaves - {"weight", "bias"}]
        near += [n for n in model["parameters"] if n.endswith(("gate.bias", "attn.bias"))]
        if near or model["buffers"]:
            kept = {"buffers": _tails(model["buffers"], 3), "parameters": _tails(near, 3)}
            lines.append(f"{json.dumps(model_type)}: {json.dumps(kept)}")
    RECORDING.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    print(f"Recorded {len(models)} models. These do not build:", *sorted(found.keys() - models))


if __name__ == "__main__":
    record()
