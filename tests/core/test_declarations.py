"""A family declares all that is true of its type, and blocks keep their structure."""

import ast
import sys
from math import prod
from types import ModuleType

import pytest

import paramlens
from paramlens.features.costs.estimate import Costs, read_usage
from paramlens.features.export.formats import export
from paramlens.model.dimensions import terms
from paramlens.model.registry import all_families, find_family
from paramlens.sources.configs import from_config
from paramlens.sources.presets import FILES, entries, preset
from paramlens_site.runtime.core_modules import CORE

ALSO_A_PRESET_OR_A_WORD = {
    "gpt2",  # The default preset.
    "mamba",  # A word for a kind of layer in hybrids' configs.
}
TYPES = {family.model_type for family in all_families()}


def type_names_in(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant):
            yield from ({node.value} & TYPES) - ALSO_A_PRESET_OR_A_WORD
        elif isinstance(node, ast.Compare) and "model_type" in ast.unparse(node):
            yield from {n.value for n in ast.walk(node) if isinstance(n, ast.Constant)} & TYPES
        elif isinstance(node, ast.Attribute) and node.attr in ("startswith", "endswith"):
            yield from [ast.unparse(node)] * ast.unparse(node.value).endswith("model_type")


def test_no_model_type_is_named_outside_the_families():
    files = (path for path in CORE.rglob("*.py") if path.parent.name != "families")
    found = {(path.name, name) for path in files for name in type_names_in(path.read_bytes())}
    assert found <= {("presets.py", name) for name in FILES}  # The gallery's files.


@pytest.mark.parametrize(
    "line", ['x = {"gemma2": 1}', 'm.model_type == "gpt2"', 'm.model_type.startswith("q")']
)
def test_a_named_type_is_found(line):
    assert list(type_names_in(line))


def derived(monkeypatch, model_type, **changes):
    module = ModuleType("paramlens.families.renamed")
    module.renamed = find_family(model_type).derive("renamed", "Renamed", **changes)
    monkeypatch.setitem(sys.modules, module.__name__, module)


def behaviour(config):
    model = from_config(config).replace({"layers": 9})
    costs = Costs(model, read_usage(model, "100000"))
    try:
        exported = export(model, "transformers").text
    except paramlens.ModelError as error:
        exported = [problem.key for problem in error.problems]
    return model.inventory.roles, costs.cache, costs.running, exported


@pytest.mark.parametrize("name", {e.config["model_type"]: n for n, e in entries().items()}.values())
def test_a_type_under_a_new_name_behaves_the_same(monkeypatch, name):
    config = entries()[name].config
    derived(monkeypatch, config["model_type"])
    assert behaviour({**config, "model_type": "renamed"}) == behaviour(config)


def test_a_derived_type_can_have_other_defaults(monkeypatch):
    derived(monkeypatch, "gemma3_text", defaults={"num_hidden_layers": 6, "sliding_window": 10})
    running = Costs(model := from_config({"model_type": "renamed"}), read_usage(model)).running
    assert [(a.kind, a.layers, a.window) for a in running.attention] == [
        ("full", 1, 0),
        ("sliding", 5, 10),
    ]
    with pytest.raises(KeyError, match="sliding_windw"):
        derived(monkeypatch, "gemma3_text", defaults={"sliding_windw": 10})


@pytest.mark.parametrize(
    ("name", "settings", "tensor", "dimensions"),
    [
        ("gpt2", {}, "attention.qkv.weight", ("width", "3 × width")),
        ("gpt2", {}, "ffn.down.weight", ("4 × width", "width")),
        ("gpt2", {"ffn": 1000}, "ffn.down.weight", ("ffn", "width")),
        ("gpt2", {"head_dim": 32}, "attention.qkv.weight", ("width", "3 × heads × head_dim")),
        ("gpt2", {}, "embedding.tokens", ("vocab", "width")),
        ("llama-3-8b", {}, "attention.key.weight", ("width", "kv_heads × head_dim")),
        ("mixtral-8x7b", {}, "experts.up.weight", ("experts", "width", "ffn")),
        ("deepseek-v3", {}, "shared.ffn.up.weight", ("width", "shared_experts × expert_ffn")),
    ],
)
def test_dimensions_have_names(name, settings, tensor, dimensions):
    tensors = paramlens.count(name, **settings).tensors
    assert next(t for t in tensors if t.name.endswith(tensor)).dimensions == dimensions


@pytest.mark.parametrize("name", entries())
def test_named_dimensions_and_sets_of_layers_give_each_tensor(name):
    for tensor in preset(name).inventory.tensors:
        spec, v = tensor.origin
        sums = (terms(size, v) for size in spec.sizes)
        shape = tuple(sum(t.times * prod(v[n] for n in t.factors) for t in each) for each in sums)
        assert shape == tensor.shape
        assert tensor.count == (1 if tensor.layers is None else tensor.layers.bit_count())
