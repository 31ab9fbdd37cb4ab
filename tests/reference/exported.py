"""Seeded edits of every setting, and what transformers makes of the configs that we export."""

import random
import re
import tempfile
import warnings
from pathlib import Path

from paramlens import ModelError
from paramlens.model.editing import edit
from paramlens.model.settings import SETTINGS, Number
from paramlens.model.valid_values import nearest

from .meta_model import TOWERS
from .timm_tower import stand_in_for_timm

SMALL = {
    "vocab": (1, 40, 97, 300),
    "context": (16, 33, 64),
    "width": (32, 48, 64, 72, 96, 120),
    "layers": (1, 2, 3, 5, 7, 9),
    "decoder_layers": (1, 2, 3),
    "heads": (1, 2, 3, 4, 8),
    "kv_heads": (1, 2, 4),
    "head_dim": (8, 12, 16, 18, 32, 64),
    "experts": (1, 2, 3, 8, 16, 20),
    "experts_per_token": (1, 2, 3),
    "shared_experts": (0, 1, 2),
    "dense_layers": (0, 1, 2, 4),
    "q_rank": (0, 16, 24, 32),
    "shared_ffn": (0, 16, 24, 32),
    "expand": (1, 2, 4),
    "ssm_heads": (8, 12, 16, 32),
    "ssm_head_dim": (2, 4, 8),
    "conv": (1, 2, 4),
    "image": (16, 30, 32),
    "patch": (4, 8),
    "labels": (1, 2, 5),
}
OTHER_SIZES = (8, 16, 24, 40)
# What cannot be left as it was if the model is to be small.
LARGE = ("vocab", "width", "layers", "decoder_layers", "ffn", "experts", "expert_ffn", "context")


def edited(model, seed, small=False):
    """`model` with each setting changed at random, by a step that the page would allow."""
    draw = random.Random(f"{model.family.model_type} {seed}")
    keys = list(model.settings)
    draw.shuffle(keys)
    for key in sorted(keys, key=lambda k: k in LARGE) * (2 if small else 1):
        setting = SETTINGS[key]
        if not isinstance(setting, Number):
            chance = 0.5 if key == "tied" else 0.015
            value = draw.choice(list(getattr(setting, "options", (0, 1))))
        else:
            fixed = model.follows(key) or key in ("kv_heads", "head_dim")
            chance = 0.15 if fixed else 0.5
            if small and not model.follows(key):
                chance = 1
            wanted = draw.choice(SMALL.get(key, OTHER_SIZES))
            if not small:
                wanted = draw.choice([wanted, model.value(key) // 2, model.value(key) * 3 // 2])
            value = nearest(model, setting, wanted)
            if key in model.blueprint.can_follow and draw.random() < 0.2:
                value = "auto"
        if value is not None and draw.random() < chance:
            try:
                model = edit(model, {key: value})
            except ModelError:
                continue
    return model


def instantiated(export):
    """The model that the export's own lines of Python build, without weights."""
    import torch
    import transformers

    transformers.logging.set_verbosity(transformers.logging.CRITICAL)
    if "Gemma3n" in export.usage:
        stand_in_for_timm()
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path = Path(folder, export.filename)
        path.write_text(export.text)
        names = {"print": lambda *_: None}
        with torch.device("meta"):
            exec(export.usage.replace(f'"{export.filename}"', repr(str(path))), names)
    return names["model"]


def run_forward(model):
    """A few tokens through the model. Towers that text does not reach stay without weights."""
    import torch

    model = getattr(model, "thinker", model)
    if model.config.model_type == "gemma3n":  # Its projectors run even on text.
        model = model.model.language_model
    config = model.config
    # No setting makes BLT's hash tables small, and an assistant needs a larger model's state.
    if config.model_type == "blt" or config.model_type.endswith("_assistant"):
        return None
    text = config.get_text_config()
    if getattr(text, "ple_layer_ids", None) and text.ngram_vocab_size_base > 10**6:
        return None  # Nor Qwen4's tables of n-grams.
    for name, module in model.named_modules():
        if not any(re.fullmatch(TOWERS, piece) for piece in name.split(".")) or _is_vit(model):
            module.to_empty(device="cpu", recurse=False)
            for tensor in (*module.parameters(False), *module.buffers(False)):
                tensor.data.fill_(0.01 if tensor.is_floating_point() else 0)
    model.float()
    tokens = torch.zeros(1, 6, dtype=torch.long)
    inputs = {"input_ids": tokens}
    if _is_vit(model):
        size = config.image_size
        sides = size if isinstance(size, list | tuple) else (size, size)
        inputs = {"pixel_values": torch.zeros(1, config.num_channels, *sides)}
    elif config.model_type == "idefics3":  # It moves tokens to its tower's device.
        inputs = {"inputs_embeds": model.get_input_embeddings()(tokens)}
    elif config.model_type == "molmo2":
        inputs["mm_token_type_ids"] = tokens
    elif config.model_type == "whisper" and config.is_encoder_decoder:
        frames = torch.zeros(1, config.num_mel_bins, 2 * config.max_source_positions)
        inputs = {"input_features": frames, "labels": tokens}
    elif config.model_type in ("mbart", "plbart"):  # Their labels must end in a language's token.
        inputs["decoder_input_ids"] = tokens
    elif config.is_encoder_decoder and model.can_generate():
        inputs["labels"] = tokens
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        return model(**inputs)


def _is_vit(model):
    return model.config.model_type == "vit"
