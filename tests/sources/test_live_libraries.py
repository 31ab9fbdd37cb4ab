"""Real torch, PEFT, transformers, Flax and Equinox models, against each library's own count."""

from importlib import import_module
from math import prod

import pytest

import paramlens
from paramlens import ModelError

pytestmark = pytest.mark.full
VOCAB, CONTEXT, WIDTH, HEADS, LAYERS = 100, 16, 32, 4, 3
TABLES = {"token_embedding": VOCAB * WIDTH, "position_embedding": CONTEXT * WIDTH}
BLOCKS = {
    "attention": LAYERS * 4 * (WIDTH + 1) * WIDTH,
    "ffn": LAYERS * (8 * WIDTH * WIDTH + 5 * WIDTH),
    "norm": (2 * LAYERS + 1) * 2 * WIDTH,
}


def roles(count):
    return {role: n for role, n in count.roles.items() if n}


@pytest.fixture
def torch():
    return import_module("torch")


def torch_gpt(torch, tied=True):
    nn = torch.nn
    model = nn.Module()
    model.z = nn.Linear(WIDTH, VOCAB, bias=False)
    model.a, model.b = nn.Embedding(VOCAB, WIDTH), nn.Embedding(CONTEXT, WIDTH)
    layer = nn.TransformerEncoderLayer(WIDTH, HEADS, 4 * WIDTH, batch_first=True)
    model.c = nn.TransformerEncoder(layer, LAYERS, nn.LayerNorm(WIDTH))
    model.register_buffer("mask", torch.ones(CONTEXT, CONTEXT, dtype=torch.bool))
    if tied:
        model.z.weight = model.a.weight
    return model


@pytest.mark.parametrize("device", ["cpu", "meta"])
def test_a_torch_module_and_its_state_dict(torch, device):
    with torch.device(device):
        model = torch_gpt(torch)
    total = sum(p.numel() for p in model.parameters())
    for source in (model, model.state_dict(), model.named_parameters(remove_duplicate=False)):
        count = paramlens.count(source)
        assert (count.total, count.trainable, roles(count)) == (total, total, TABLES | BLOCKS)
    assert paramlens.count(model).settings["heads"] == HEADS
    untied = sum(p.numel() for p in torch_gpt(torch, tied=False).parameters())
    assert paramlens.count(model, tied=0).total == untied
    model.b.requires_grad_(False)
    assert paramlens.count(model).trainable == total - CONTEXT * WIDTH


def test_wrappers_change_nothing(torch, tmp_path):
    model = torch_gpt(torch)
    torch.distributed.init_process_group("gloo", f"file://{tmp_path}/store", world_size=1, rank=0)
    try:
        parallel = torch.nn.parallel.DistributedDataParallel(model)
        for wrapped in (parallel, torch.compile(model), torch.compile(parallel)):
            assert paramlens.count(wrapped).as_dict() == paramlens.count(model).as_dict()
            assert roles(paramlens.count(wrapped.state_dict())) == TABLES | BLOCKS
    finally:
        torch.distributed.destroy_process_group()


def test_a_training_checkpoint_and_a_saved_tie(torch, tmp_path):
    model = torch_gpt(torch)
    optimiser = torch.optim.Adam(model.parameters())
    sum(p.sum() for p in model.parameters()).backward()
    optimiser.step()
    count = paramlens.count({"model": model.state_dict(), "adam": optimiser.state_dict(), "n": 3})
    assert roles(count) == TABLES | BLOCKS
    import_module("safetensors.torch").save_model(model, tmp_path / "own.safetensors")
    count = paramlens.count(tmp_path / "own.safetensors")
    assert (roles(count), count.settings["tied"]) == (TABLES | BLOCKS, 1)
    for source, cause in ((optimiser, "optimiser"), (torch.nn.LazyLinear(3), "lazy")):
        with pytest.raises(ModelError, match=cause):
            paramlens.count(source)


def test_transformers_and_peft(torch):
    transformers, peft = import_module("transformers"), import_module("peft")
    with torch.device("meta"):
        llama = transformers.LlamaForCausalLM(transformers.LlamaConfig(num_hidden_layers=2))
        xlnet = transformers.XLNetLMHeadModel(transformers.XLNetConfig(n_layer=2))
    total = llama.num_parameters()
    assert paramlens.count(xlnet).total == xlnet.num_parameters()
    assert paramlens.count(llama).total == paramlens.count(llama.config).total == total
    assert paramlens.count(llama, tied=1).total == total - llama.lm_head.weight.numel()
    assert paramlens.count(llama.model).total == llama.model.num_parameters()
    llama.lm_head = torch.nn.Linear(4096, 7, device="meta")
    assert paramlens.count(llama).total == llama.num_parameters()
    adapted = peft.get_peft_model(llama, peft.LoraConfig(r=8))
    count = paramlens.count(adapted)
    assert (count.trainable, count.total) == adapted.get_nb_trainable_parameters()
    assert count.roles["other"] == 0


def test_flax_linen():
    jax, nn = import_module("jax"), import_module("flax.linen")

    class Block(nn.Module):
        @nn.compact
        def __call__(self, x):
            x += nn.MultiHeadDotProductAttention(HEADS)(nn.LayerNorm()(x))
            wide = nn.Dense(4 * WIDTH)(nn.LayerNorm()(x))
            return x + nn.Dense(WIDTH)(wide)

    class Gpt(nn.Module):
        @nn.compact
        def __call__(self, tokens):
            self.variable("cache", "seen", jax.numpy.zeros, (5, 5))
            x = nn.Embed(VOCAB, WIDTH)(tokens) + nn.Embed(CONTEXT, WIDTH)(tokens)
            for _ in range(LAYERS):
                x = Block()(x)
            return nn.Dense(VOCAB, use_bias=False)(nn.LayerNorm()(x))

    variables = jax.eval_shape(Gpt().init, jax.random.key(0), jax.numpy.zeros((1, 4), "int32"))
    zeros = jax.tree.map(lambda x: jax.numpy.zeros(x.shape), variables)
    state = import_module("flax.training.train_state").TrainState.create(
        apply_fn=Gpt().apply, params=zeros["params"], tx=import_module("optax").adam(0.1)
    )
    for source in (variables, variables["params"], state, Gpt().bind(zeros)):
        count = paramlens.count(source)
        assert count.total == sum(prod(x.shape) for x in jax.tree.leaves(variables["params"]))
        assert roles(count) == TABLES | BLOCKS | {"head": VOCAB * WIDTH}
        assert count.settings["heads"] == HEADS
    with pytest.raises(ModelError, match="eval_shape"):
        paramlens.count(Gpt())


def test_flax_nnx():
    jax, nnx = import_module("jax"), import_module("flax.nnx")

    class Block(nnx.Module):
        def __init__(self, rngs):
            self.n1, self.n2 = nnx.LayerNorm(WIDTH, rngs=rngs), nnx.LayerNorm(WIDTH, rngs=rngs)
            self.mix = nnx.MultiHeadAttention(HEADS, WIDTH, decode=False, rngs=rngs)
            self.wide = nnx.Linear(WIDTH, 4 * WIDTH, rngs=rngs)
            self.narrow = nnx.Linear(4 * WIDTH, WIDTH, rngs=rngs)
            self.drop = nnx.Dropout(0.1, rngs=rngs)
            self.seen = nnx.BatchStat(jax.numpy.zeros(7))

    class Gpt(nnx.Module):
        def __init__(self, rngs):
            self.tokens = nnx.Embed(VOCAB, WIDTH, rngs=rngs)
            self.places = nnx.Embed(CONTEXT, WIDTH, rngs=rngs)
            self.stack = nnx.List([Block(rngs) for _ in range(LAYERS)])
            self.last = nnx.LayerNorm(WIDTH, rngs=rngs)
            self.again = self.tokens

    model = nnx.eval_shape(lambda: Gpt(nnx.Rngs(0)))
    total = sum(prod(x.shape) for x in jax.tree.leaves(nnx.state(model, nnx.Param)))
    for source in (model, Gpt(nnx.Rngs(0))):
        count = paramlens.count(source)
        assert (count.total, roles(count)) == (total, TABLES | BLOCKS)
        assert count.settings["heads"] == HEADS
    assert paramlens.count(nnx.state(model)).total == total


def test_equinox():
    jax, eqx = import_module("jax"), import_module("equinox")
    key = jax.random.key(0)
    biases = {f"use_{name}_bias": True for name in ("query", "key", "value", "output")}

    class Block(eqx.Module):
        parts: list

        def __init__(self):
            self.parts = [
                eqx.nn.LayerNorm(WIDTH),
                eqx.nn.MultiheadAttention(HEADS, WIDTH, key=key, **biases),
                eqx.nn.LayerNorm(WIDTH),
                eqx.nn.MLP(WIDTH, WIDTH, 4 * WIDTH, 1, key=key),
            ]

    class Gpt(eqx.Module):
        tables: tuple
        stack: list
        last: eqx.Module
        steps: jax.Array

        def __init__(self):
            self.tables = tuple(eqx.nn.Embedding(n, WIDTH, key=key) for n in (VOCAB, CONTEXT))
            self.stack = [Block() for _ in range(LAYERS)]
            self.last, self.steps = eqx.nn.LayerNorm(WIDTH), jax.numpy.arange(9)

    model = Gpt()
    total = sum(x.size for x in jax.tree.leaves(eqx.filter(model, eqx.is_inexact_array)))
    for source in (model, eqx.filter_eval_shape(Gpt)):
        count = paramlens.count(source)
        assert (count.total, roles(count)) == (total, TABLES | BLOCKS)
    assert paramlens.count(model, vocab=200).total == total + 100 * WIDTH
