"""Models that people wrote themselves, as shapes: their roles, their settings and their links."""

import dataclasses
import json
from argparse import Namespace
from math import prod
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import save_file

import paramlens
from paramlens import ModelError
from paramlens.features.checkpoint.panel import body
from paramlens.features.costs.estimate import Running
from paramlens.features.export.formats import export
from paramlens.features.picture.structure import stages_of
from paramlens.hosts.terminal.main import main
from paramlens.model.editing import edit
from paramlens.render.options import Options
from paramlens.sources.links import from_params, parse_link, to_link, to_params
from paramlens.sources.locate import load

TOKEN, POSITION, HEAD = "token_embedding", "position_embedding", "head"
ATTENTION, FFN, NORM = "attention", "ffn", "norm"
VOCAB, CONTEXT, WIDTH = 90, 128, 48


def lecture(vocab=VOCAB, width=WIDTH, layers=3):
    """A matrix for each head, a Sequential for the FFN, and a head with a bias."""
    yield "token_embedding_table.weight", (vocab, width), TOKEN
    yield "position_embedding_table.weight", (CONTEXT, width), POSITION
    for n in range(layers):
        for head in range(4):
            for name in ("key", "query", "value"):
                yield f"blocks.{n}.sa.heads.{head}.{name}.weight", (width // 4, width), ATTENTION
            yield f"blocks.{n}.sa.heads.{head}.tril", (CONTEXT, CONTEXT), None
        yield from linear(f"blocks.{n}.sa.proj", width, width, ATTENTION)
        yield from linear(f"blocks.{n}.ffwd.net.0", width, 4 * width, FFN)
        yield from linear(f"blocks.{n}.ffwd.net.2", 4 * width, width, FFN)
        yield from norms(f"blocks.{n}.ln1", f"blocks.{n}.ln2", width=width)
    yield from norms("ln_f", width=width)
    yield from linear("lm_head", width, vocab, HEAD)


def nameless(vocab=VOCAB, width=WIDTH, layers=3):
    """Nothing but shapes to go by."""
    yield "a.weight", (vocab, width), TOKEN
    yield "b.weight", (CONTEXT, width), POSITION
    for n in range(layers):
        yield from linear(f"c.{n}.d.e", width, 3 * width, ATTENTION)
        yield f"c.{n}.d.g", (1, 1, CONTEXT, CONTEXT), None
        yield from linear(f"c.{n}.d.f", width, width, ATTENTION)
        yield from linear(f"c.{n}.i", width, 4 * width, FFN)
        yield from linear(f"c.{n}.j", 4 * width, width, FFN)
        yield from norms(f"c.{n}.m", f"c.{n}.n", width=width)
    yield from linear("z", width, vocab, HEAD)


def flax(vocab=VOCAB, width=WIDTH, layers=3):
    """Automatic names, an axis for the heads, and the token table used as the head."""
    yield "params/Embed_0/embedding", (vocab, width), TOKEN
    yield "params/Embed_1/embedding", (CONTEXT, width), POSITION
    for block in (f"params/Block_{n}" for n in range(layers)):
        for name in ("query", "key", "value"):
            yield f"{block}/SelfAttention_0/{name}/kernel", (width, 4, width // 4), ATTENTION
        yield f"{block}/SelfAttention_0/out/kernel", (4, width // 4, width), ATTENTION
        yield f"{block}/Dense_0/kernel", (width, 4 * width), FFN
        yield f"{block}/Dense_1/kernel", (4 * width, width), FFN
        yield f"{block}/LayerNorm_0/scale", (width,), NORM
        yield f"{block}/LayerNorm_1/scale", (width,), NORM
    yield "params/LayerNorm_0/scale", (width,), NORM


def bare_arrays(vocab=VOCAB, width=WIDTH, layers=3):
    """A layer is a flat dict, with grouped keys and a gated FFN."""
    yield "embed", (vocab, width), TOKEN
    for n in range(layers):
        for name, outputs in (("wq", width), ("wk", width // 2), ("wv", width // 2), ("wo", width)):
            yield f"layer{n}.{name}", (width, outputs), ATTENTION
        yield f"layer{n}.w1", (width, 100), FFN
        yield f"layer{n}.w2", (100, width), FFN
        yield f"layer{n}.w3", (width, 100), FFN
        yield f"layer{n}.norm1", (width,), NORM
        yield f"layer{n}.norm2", (width,), NORM
    yield "final_norm", (width,), NORM
    yield "w_out", (width, vocab), HEAD


def tutorial(vocab=VOCAB, width=WIDTH, layers=3):
    """nn.TransformerEncoder with a square FFN, between an "encoder" and a "decoder"."""
    yield "pos_encoder.pe", (5000, 1, width), None
    yield "encoder.weight", (vocab, width), TOKEN
    for layer in (f"transformer_encoder.layers.{n}" for n in range(layers)):
        yield f"{layer}.self_attn.in_proj_weight", (3 * width, width), ATTENTION
        yield f"{layer}.self_attn.in_proj_bias", (3 * width,), ATTENTION
        yield from linear(f"{layer}.self_attn.out_proj", width, width, ATTENTION)
        yield from linear(f"{layer}.linear1", width, WIDTH, FFN)
        yield from linear(f"{layer}.linear2", WIDTH, width, FFN)
        yield from norms(f"{layer}.norm1", f"{layer}.norm2", width=width)
    yield from linear("decoder", width, vocab, HEAD)


def linear(name, inputs, outputs, role):
    return [(f"{name}.weight", (outputs, inputs), role), (f"{name}.bias", (outputs,), role)]


def norms(*names, width):
    return [(f"{name}.{leaf}", (width,), NORM) for name in names for leaf in ("weight", "bias")]


def arrays(tensors):
    return {name: SimpleNamespace(shape=shape) for name, shape, _ in tensors}


def expected(tensors):
    roles = dict.fromkeys(paramlens.count("gpt2").roles, 0)
    for _, shape, role in tensors:
        if role:
            roles[role] += prod(shape)
    return roles


def saved(path, tensors, **metadata):
    save_file({name: np.zeros(shape, "f2") for name, shape, _ in tensors}, path, metadata or None)
    return path


STYLES = [lecture, nameless, flax, bare_arrays, tutorial]
ODD = [*lecture(), *((f"blocks.{n}.memory.slots", (7, 5), None) for n in range(3))]


@pytest.mark.parametrize("layers", [1, 3, 11])
@pytest.mark.parametrize("style", STYLES)
def test_every_parameter_has_its_role(style, layers, tmp_path):
    tensors = list(style(layers=layers))
    for source in (arrays(tensors), saved(tmp_path / "own.safetensors", tensors)):
        count = paramlens.count(source)
        assert count.roles == expected(tensors)
        assert count.settings["layers"] == layers
        assert len(count.tensors) < 20


@pytest.mark.parametrize("style", STYLES)
def test_changed_settings_count_as_the_model_built_with_them(style):
    changes = {"vocab": 256_000, "width": 96, "layers": 5}
    model = edit(load(arrays(style())), {"heads": 4, **changes})
    assert model.inventory.roles == expected(style(**changes))
    opened = from_params(parse_link(to_link(model)))
    assert (opened.inventory.roles, opened.settings) == (model.inventory.roles, model.settings)


@pytest.mark.parametrize("style", STYLES)
def test_the_picture_has_one_stack_of_attention_and_feed_forward(style):
    (stack,) = [stage for stage in stages_of(load(arrays(style())).inventory) if stage.stacked]
    sizes = {block.key: block.size_of_part * stack.depth for block in stack.layer(1)}
    assert stack.depth == 3
    assert [sizes[role] for role in (ATTENTION, FFN)] == [
        expected(style())[role] for role in (ATTENTION, FFN)
    ]


def test_layers_and_heads_fold_and_what_is_inferred_is_marked():
    rows = {t.name: (t.count, t.inferred) for t in paramlens.count(arrays(lecture())).tensors}
    assert rows["blocks.*.sa.heads.*.key.weight"] == (12, True)
    assert rows["blocks.*.ffwd.net.2.weight"] == (3, True)
    assert rows["lm_head.weight"] == (1, False)
    names = {tensor.name for tensor in paramlens.count(arrays(flax())).tensors}
    assert {"Block_*.SelfAttention_0.key.kernel", "Block_*.Dense_1.kernel"} <= names


def test_layers_that_are_stacked_along_an_axis():
    tensors = [
        (name.replace("Block_0", "Scan"), (3, *shape) if "Block" in name else shape, role)
        for name, shape, role in flax(layers=1)
    ]
    assert paramlens.count(arrays(tensors)).roles == expected(flax(layers=3))


def test_heads_are_asked_for_and_never_invented():
    model = load(arrays(nameless()))
    assert "heads" not in model.settings
    assert edit(model, {"tied": 1}).inventory.total == model.inventory.total - VOCAB * WIDTH
    assert 'data-option="heads"' in body(model, Options("checkpoint"))
    for refused in (lambda: export(model, "transformers"), lambda: edit(model, {"kv_heads": 2})):
        with pytest.raises(ModelError, match="set heads=N"):
            refused()
    with pytest.raises(ModelError, match="cannot have 5 heads"):
        edit(model, {"heads": 5})
    told = from_params({**to_params(model), "heads": "6"})
    assert (told.settings["head_dim"], list(to_params(told))) == (8, ["checkpoint"])
    assert load(arrays(lecture())).settings["heads"] == load(arrays(flax())).settings["heads"] == 4


def test_a_flat_layer_has_a_menu_for_each_tensor():
    panel = body(load(arrays(bare_arrays())), Options("checkpoint"))
    assert 'value="layer*.wq=ffn"' in panel


def test_a_recovered_model_costs_and_exports_as_the_model_that_it_is():
    model = edit(load(arrays(bare_arrays())), {"heads": 4, "context": 64})
    twin = load(json.loads(export(model, "transformers").text))
    assert (twin.family.model_type, twin.settings) == ("llama", model.settings)
    assert Running.of(model) == Running.of(twin)


@pytest.mark.parametrize(
    "extra",
    [
        [(f"blocks.{n}.sa.gate.weight", (WIDTH, WIDTH), ATTENTION) for n in range(3)],
        [("blocks.0.ffwd.net.4.bias", (WIDTH,), FFN)],
        [("extra_norm.weight", (WIDTH,), NORM)],
        [("temperature", (1,), "other")],
    ],
)
def test_settings_that_would_not_rebuild_the_tensors_are_not_offered(extra):
    count = paramlens.count(arrays([*lecture(), *extra]))
    assert (count.roles, count.settings) == (expected([*lecture(), *extra]), {})


def test_a_tie_in_the_metadata_is_honoured_whichever_name_was_kept(tmp_path):
    tensors = [t for t in lecture() if t[0] != "token_embedding_table.weight"]
    tie = {"token_embedding_table.weight": "lm_head.weight"}
    count = paramlens.count(saved(tmp_path / "own.safetensors", tensors, **tie))
    assert count.roles == expected(lecture()) | {HEAD: VOCAB}
    assert count.settings["tied"] == 1


def test_a_tree_counts_a_shared_array_once_and_no_training_state():
    table, flat = np.zeros((VOCAB, WIDTH)), {"w": np.zeros((3, 4))}
    params = {"lm_head": table.T, "wte": table, "blocks": [{"mlp": [np.zeros((WIDTH, 7))]}]}
    count = paramlens.count({"model": params, "optimizer": flat, "ema": flat, "step": np.int64(3)})
    assert (count.total, count.roles[TOKEN]) == (table.size + 7 * WIDTH, table.size)
    assert (count.trainable, count.stored) == (count.total, None)
    assert '"optimizer" and "ema"' in " ".join(count.notes)


def test_the_user_assigns_what_is_left(tmp_path, capsys):
    path = saved(tmp_path / "own.safetensors", ODD)
    assert 'are in "blocks.*.memory"' in " ".join(paramlens.count(path).notes)
    roles = expected(lecture())
    roles[FFN] += 105
    assert paramlens.count(path, roles={"*.memory.*": "ffn"}).roles == roles
    main(["count", str(path), "--role", "*.memory=ffn", "--json"])
    assert json.loads(capsys.readouterr().out)["roles"] == roles
    main(["compare", "gpt2", str(path), "--role", "*.memory=ffn", "--json"])
    assert json.loads(capsys.readouterr().out)["models"][1]["roles"] == roles

    model = load(path)
    assert 'value="blocks.*.memory=ffn"' in body(model, Options("checkpoint"))
    link = to_params(from_params({**to_params(model), "role": "blocks.*.memory=ffn"}))
    assert from_params(link).inventory.roles == roles
    assert to_params(from_params({**link, "role": "blocks.*.memory="})) == to_params(model)


@pytest.mark.parametrize(
    ("source", "roles", "cause"),
    [
        (arrays(ODD), {"*.memory.*": "brain"}, 'no role "brain"'),
        (arrays(ODD), {"blocks.0.*": "ffn"}, r"No tensor matches.*blocks\.\*\.memory"),
        (arrays(ODD), ["ffn"], "is a dict"),
        ("gpt2", {"*": "ffn"}, "known from its config"),
        ({"w": SimpleNamespace(shape=(None, 3))}, None, "no definite shape"),
        ({"optimizer": {"w": np.zeros(3)}}, None, "no model's parameters"),
        (7, None, "not int"),
    ],
)
def test_refusals(source, roles, cause):
    with pytest.raises(ModelError, match=cause):
        paramlens.count(source, roles=roles)


def test_a_config_object_is_read_as_its_fields():
    @dataclasses.dataclass
    class Config:
        model_type: str = "gpt2"
        n_layer: int = np.int64(2)
        dtype: type = np.float16

    class Constants:
        model_type, n_layer = "gpt2", 2

    total = paramlens.count("gpt2", layers=2).total
    for config in (Config(), Constants, Constants(), Namespace(model_type="gpt2", n_layer=2)):
        assert from_params(to_params(load(config))).inventory.total == total
