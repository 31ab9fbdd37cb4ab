"""Configs with no model_type. Each total is that of its authors' own code."""

import pytest

import paramlens
from paramlens.sources.links import from_params, to_params
from paramlens.sources.locate import load

BOOK = {"vocab_size": 50257, "context_length": 1024, "emb_dim": 1024, "n_heads": 16,
        "n_layers": 24, "drop_rate": 0.1, "qkv_bias": False}  # fmt: skip
NANO = {
    "block_size": 256,
    "vocab_size": 65,
    "n_layer": 6,
    "n_head": 6,
    "n_embd": 384,
    "bias": False,
}
META = {"dim": 4096, "n_layers": 32, "n_heads": 32, "n_kv_heads": 8, "vocab_size": 128256,
        "multiple_of": 1024, "ffn_dim_multiplier": 1.3, "norm_eps": 1e-5}  # fmt: skip
MISTRAL = {"dim": 4096, "n_layers": 32, "head_dim": 128, "hidden_dim": 14336, "n_heads": 32,
           "n_kv_heads": 8, "vocab_size": 32000}  # fmt: skip
STORIES = {"dim": 288, "n_layers": 6, "n_heads": 6, "n_kv_heads": None, "vocab_size": 32000,
           "multiple_of": 32, "max_seq_len": 256, "dropout": 0.0}  # fmt: skip
BOOK_LLAMA = {"vocab_size": 128256, "context_length": 131072, "emb_dim": 2048, "n_heads": 32,
              "n_layers": 16, "hidden_dim": 8192, "n_kv_groups": 8, "dtype": float}  # fmt: skip
BOOK_QWEN = {"vocab_size": 151936, "context_length": 40960, "emb_dim": 1024, "n_heads": 16,
             "n_layers": 28, "hidden_dim": 3072, "head_dim": 128, "qk_norm": True,
             "n_kv_groups": 8}  # fmt: skip
BOOK_MOE = BOOK_QWEN | {"emb_dim": 2048, "n_heads": 32, "n_layers": 48, "n_kv_groups": 4,
    "num_experts": 128, "num_experts_per_tok": 8, "moe_intermediate_size": 768}  # fmt: skip
LIT = {"block_size": 256, "padded_vocab_size": 32000, "n_layer": 6, "n_head": 6, "n_embd": 288,
       "bias": False, "norm_class_name": "RMSNorm", "mlp_class_name": "LLaMAMLP",
       "intermediate_size": 768}  # fmt: skip
PYTHIA = {"block_size": 2048, "n_layer": 6, "n_embd": 512, "n_head": 8, "vocab_size": 50254,
          "padding_multiple": 128}  # fmt: skip
HPARAMS = {"n_vocab": 50257, "n_ctx": 1024, "n_embd": 768, "n_head": 12, "n_layer": 12}
CASES = [
    (BOOK, "Raschka", 406_212_608),
    (BOOK | {"tie_weights": True}, "Raschka", 354_749_440),
    (BOOK_LLAMA, "Raschka", 1_498_482_688),
    (BOOK_QWEN, "Raschka", 751_632_384),
    (BOOK_MOE, "Raschka", 30_532_122_624),
    (NANO, "nanoGPT", 10_745_088),
    ({"model_args": NANO | {"bias": True}}, "nanoGPT", 10_770_816),
    (HPARAMS, "OpenAI", 124_439_808),
    (META, "Meta", 8_030_261_248),
    (MISTRAL, "Mistral", 7_241_732_096),
    (MISTRAL | {"moe": {"num_experts": 8, "num_experts_per_tok": 2}}, "Mistral", 46_702_792_704),
    (STORIES, "llama2.c", 15_191_712),
    ({"model_config": LIT}, "litgpt", 24_407_712),
    ({"model_config": LIT, "train": {"tie_embeddings": True}}, "litgpt", 15_191_712),
    (PYTHIA, "litgpt", 70_426_624),
]


@pytest.mark.parametrize(("config", "whose", "total"), CASES)
def test_a_dialect_is_named_counted_and_linked(config, whose, total):
    count = paramlens.count(config)
    assert count.total == total
    (note,) = count.notes
    assert whose in note
    changed = load(config).replace({"layers": 3})
    linked = paramlens.Count(from_params(to_params(changed)))
    assert linked.as_dict() == paramlens.count(config, layers=3).as_dict()
    assert linked.total < total


def test_what_is_assumed_is_said():
    bare = {key: value for key, value in NANO.items() if key != "bias"}
    assert "bias = True, as in GPTConfig; a tied head" in paramlens.count(bare).notes[0]
    trained = paramlens.count(bare | {"max_iters": 5000})
    assert trained.total == 10_745_088
    assert "bias = False, as in train.py" in trained.notes[0]


def test_an_unknown_key_is_named_and_private_text_stays_out_of_the_link():
    model = from_params(to_params(load(BOOK | {"moe": True, "out_dir": "/home/me"})))
    assert 'do not know "moe" in' in paramlens.Count(model).notes[0]
    assert "/home/me" not in str(model.blueprint.foreign)


@pytest.mark.parametrize(
    ("config", "key"),
    [(BOOK, key) for key in ("vocab_size", "context_length", "emb_dim", "n_heads", "n_layers")]
    + [(NANO, key) for key in ("block_size", "vocab_size", "n_layer", "n_head", "n_embd")]
    + [(MISTRAL, "hidden_dim"), (LIT, "intermediate_size"), (BOOK_QWEN, "hidden_dim")],
)
def test_a_missing_size_is_asked_for(config, key):
    with pytest.raises(paramlens.ModelError, match=f"does not give {key}"):
        paramlens.count({name: value for name, value in config.items() if name != key})


def test_tensors_that_we_do_not_model_are_refused():
    with pytest.raises(paramlens.ModelError, match="lm_head_bias"):
        paramlens.count(LIT | {"lm_head_bias": True})
