"""Declarations to try for a new type: a family that we have, with a few simple variations."""

import importlib
import re
import sys
from functools import cache
from types import ModuleType
from typing import NamedTuple

from paramlens.model.registry import FAMILIES, all_families

from . import declared_keys as keys

STARTING_POINTS = ("decoder", "mixture", "latent_decoder", "gpt")
# A name is imported from the first of these that has it.
_MODULES = (
    *(f"..model.{name}" for name in ("expressions", "readers", "patterns", "windows")),
    *(f"..model.blocks.{name}" for name in ("compose", "decoder", "attention", "feed_forward")),
    *("..model.blocks.heads", "._decoders", "._deepseek"),
)


class Declaration(NamedTuple):
    model_type: str
    title: str
    base: str
    choices: tuple[tuple[str, dict[str, str]], ...] = ()
    """For each aspect that differs from the base: fields and arguments of `derive`, as source."""

    def varied(self, aspect, choice):
        others = tuple(pair for pair in self.choices if pair[0] != aspect)
        return self._replace(choices=(*others, (aspect, choice)) if choice else others)

    def source(self):
        given = {key: value for _, choice in self.choices for key, value in choice.items()}
        fields = ", ".join(f"{key}: {value}" for key, value in given.items() if key[:2] == "f.")
        fields = fields.replace("f.**: ", "**")  # Several fields from one call.
        arguments = [f'"{self.model_type}"', f'"{self.title}"']
        arguments += [f"fields={{{fields}}}"] if fields else []
        arguments += [f"{key}={value}" for key, value in given.items() if key[:2] != "f."]
        call = f"{self.base}.derive({', '.join(arguments)})"
        names = sorted(set(re.findall(r"(?<![.\w])\w+\b(?!=)", re.sub('"[^"]*"', "", call))))
        imports = [_imports()[name] for name in names if name in _imports()]
        return "\n".join([*imports, "", f"{module_name(self.model_type)} = {call}", ""])

    def install(self):
        """Make it the type's family in this process, without writing a file."""
        module = ModuleType(f"{FAMILIES}.{module_name(self.model_type)}")
        module.__package__ = FAMILIES
        exec(self.source(), vars(module))
        sys.modules[module.__name__] = module
        return module

    def trimmed(self):
        """Without what its base says already."""
        names = vars(self.install())
        base = names[self.base]

        def is_new(key, value):
            if key in ("f.**", "without"):
                return True
            old = base.fields.get(eval(key, names)) if key[:2] == "f." else getattr(base, key)
            return old != eval(value, names)

        kept = ({k: v for k, v in choice.items() if is_new(k, v)} for _, choice in self.choices)
        return self._replace(choices=tuple(zip(dict(self.choices), kept, strict=True)))


def module_name(model_type):
    return model_type.replace("-", "_")


@cache
def bases():
    """The starting points, then each decoder that has no towers."""
    decoders = (f for f in all_families() if not (f.text or f.towers) and "ForCausalLM" in f.heads)
    return (*STARTING_POINTS, *(module_name(family.model_type) for family in decoders))


@cache
def _imports():
    found = {"f": "from ..model import fields as f"}
    for path in _MODULES:
        for name, value in vars(importlib.import_module(path, FAMILIES)).items():
            if not isinstance(value, ModuleType):
                found.setdefault(name, f"from {path} import {name}")
    return {name: f"from .{name} import {name}" for name in bases()} | found


def variations(defaults):
    """The choices for each aspect of a type whose config has these defaults."""

    def each(name, *values):
        return {name: [{name: value} for value in values]}

    flags = keys.switches(defaults)
    biases = ("0", "1", *(f'Flag("{key}")' for key in flags if "bias" in key))
    ungrouped = {"f.kv_heads": "ONE_PER_HEAD", "f.head_dim": "WIDTH_OVER_HEADS"}
    return {
        **each("f.gated", "0", "1"),
        **each("f.norm", '"rms"', '"layer"', '"none"'),
        **each("f.positions", '"rotary"', '"learned"'),
        **each("f.qkv_bias", *biases),
        **each("f.output_bias", *biases),
        **each("f.ffn_bias", *biases),
        **each("norms", "NORMS", "NORMS_AFTER", "SANDWICH_NORMS", "PARALLEL_NORM"),
        **each("heads", "DECODER_HEADS", "BIASED_DECODER_HEADS"),
        **each("window", *_windows(defaults)),
        "head sizes": [ungrouped, *({name: value} for name, value in ungrouped.items())],
        "division": [{"f.heads_divide_width": n} for n in "01"],
        "attention": list(_attentions([key for key in flags if "norm" in key])),
        "experts": list(_mixtures(defaults)),
    }


def _attentions(flags):
    for plain in ("ATTENTION", "FUSED_ATTENTION"):
        yield {"attention": plain}
        for norms in ("HEAD_NORMS", "WHOLE_QK_NORMS", "PER_HEAD_NORMS"):
            yield {"attention": f"group({plain}, {norms})"}
            for key in flags:
                switched = f"group({plain}, when(f.qk_norm, {norms}))"
                yield {"f.qk_norm": f'Flag("{key}")', "attention": switched}
    for extra in ("SINKS", "output_gate(bias=f.qkv_bias)"):
        yield {"attention": f"group(ATTENTION, {extra})"}
        yield {"attention": f"group(ATTENTION, HEAD_NORMS, {extra})"}


def _windows(defaults):
    yield "None"
    if "sliding_window" not in defaults:
        return
    size = ", if_switched_on" if "use_sliding_window" in defaults else ""
    rules = ["None", "lambda config: first", "lambda config: all_but(first)"]
    if isinstance(period := defaults.get("sliding_window_pattern"), int):
        rules.append(f'all_but_every({period}, "sliding_window_pattern")')
    if "max_window_layers" in defaults:
        rules.append('lambda config: from_layer(config.size("max_window_layers", low=0))')
    for period in range(2, 7):
        rules += [f"all_but_every({period})", f"lambda config: all_but(every({period}, 0))"]
    yield from (f"Window({rule}{size})".replace("(None)", "()") for rule in rules)


def _mixtures(defaults):
    def size(names):
        return next((f'Size("{key}")' for key in names if key in defaults), None)

    if not size(keys.EXPERTS):
        return
    sizes = {
        "f.experts": size(keys.EXPERTS),
        "f.experts_per_token": size(keys.CHOSEN),
        "f.expert_ffn": size(keys.EXPERT_WIDTH) or "AS_WIDE_AS_FFN",
        "f.shared_experts": size(keys.SHARED_EXPERTS),
        "f.shared_ffn": size(keys.SHARED_WIDTH),
        "f.fewest_experts": "2" if "n_group" in defaults else None,  # A group's best two rank it.
    }
    sizes = {field: reader for field, reader in sizes.items() if reader}
    shared = [""]
    if "f.shared_experts" in sizes:
        shared = [", SHARED_EXPERTS", ", when(f.shared_experts, SHARED_EXPERTS)"]
    elif "f.shared_ffn" in sizes:
        shared = [", shared_expert()", ", GATED_SHARED_EXPERT"]
    for routed in ("EXPERTS", "router(bias=True), routed_experts()"):
        for more in shared:
            block = f"group({routed}{more})".replace("group(EXPERTS)", "EXPERTS")
            for layers in _expert_layers(defaults):
                yield sizes | layers | {"experts": block}


def _expert_layers(defaults):
    if "mlp_layer_types" in defaults:
        undeclared = [f'Size("first_k_dense_replace", default={n})' for n in (0, 1)]
        for unlisted in (
            ["FIRST_DENSE"] if "first_k_dense_replace" in defaults else [0, 1, *undeclared]
        ):
            yield {"f.**": f"listed_ffn_kinds({unlisted})"}
    elif "first_k_dense_replace" in defaults:
        yield {"f.dense_layers": "FIRST_DENSE", "f.expert_layers": "AFTER_DENSE_LAYERS"}
    elif "decoder_sparse_step" in defaults:
        yield {"f.expert_layers": "EVERY_SPARSE_STEP"}
    elif "intermediate_size" in defaults:
        yield {"ffn": "NOTHING"}
    else:
        yield {"without": "[f.ffn]", "ffn": "NOTHING"}
