"""Configs as Python and YAML, what `export` writes, and the text of print(model)."""

import pytest

import paramlens
from paramlens.features.export.formats import export
from paramlens.sources.config_text import from_text
from paramlens.sources.links import from_params, to_params
from paramlens.sources.presets import preset

LINES = "block_size = 256  # tokens\nn_layer = 6\nn_head = 6\nn_embd = 64 * n_head\nbias = False\n"
CALL = "GPTConfig(block_size=256, vocab_size=65, n_layer=6, n_head=6, n_embd=384, bias=False)"
CLASS = """@dataclass
class GPTConfig:
    block_size: int = 256
    vocab_size: int = 50_304
    n_layer: int = 6
    n_head: int = 6
    n_embd: int = 384
    bias: bool = field(default=False)
"""
BOOK = """    CONFIG = {
        "vocab_size": 50_257,  # {Vocabulary}
        "context_length": 1024, "emb_dim": 1024, "n_heads": 16, "n_layers": 24,
        "qkv_bias": False, "dtype": torch.bfloat16,
    }
"""
NANOTRON = """data_stages:
- data:
    vocab_size: 1
model:
  model_config:
    hidden_size: 576  # wide
    intermediate_size: 1536
    is_llama_config: true
    num_attention_heads: 9
    num_hidden_layers: 30
    num_key_value_heads: 3
    rope_scaling: null
    tie_word_embeddings: true
    vocab_size: 49152
"""
PRINTED = """GPT(
  (wte): Embedding(100, 8)
  (h): ModuleList(
    (0-2): 3 x Block(
      (ln_1): LayerNorm((8,), eps=1e-05, elementwise_affine=True)
      (attn): MultiheadAttention(
        (out_proj): NonDynamicallyQuantizableLinear(in_features=8, out_features=8, bias=True)
      )
      (drop): Dropout(p=0.1, inplace=False)
    )
  )
  (ln_f): RMSNorm()
  (lm_head): Linear(in_features=8, out_features=100, bias=False)
)
"""


@pytest.mark.parametrize(
    ("text", "total"),
    [
        (LINES + "vocab_size = 65", 10_745_088),
        (CALL, 10_745_088),
        (f"```python\nmodel = GPT({CALL})\n```", 10_745_088),
        (CLASS + "config = GPTConfig(vocab_size=65)", 10_745_088),
        (CLASS + "config = GPTConfig()\nconfig.vocab_size = 65", 10_745_088),
        (BOOK, 406_212_608),
        (BOOK + '    CONFIG.update({"emb_dim": 768, "n_heads": 12, "n_layers": 12})', 163_009_536),
        ("GPT2Config(n_embd=768, n_layer=12, n_head=12)", 124_439_808),
        (NANOTRON, 134_515_008),
    ],
)
def test_python_and_yaml(text, total):
    assert from_text(text.encode()).inventory.total == total


def test_nothing_is_run_and_a_setting_supplies_what_is_missing(tmp_path):
    (path := tmp_path / "config.py").write_text(
        f"{LINES}vocab_size = open({str(tmp_path / 'ran')!r}, 'w').write('x')"
    )
    with pytest.raises(paramlens.ModelError, match="does not give vocab_size"):
        paramlens.count(path)
    assert paramlens.count(path, vocab=65).total == 10_745_088
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (BOOK + BOOK.replace("CONFIG", "OTHER").replace("24,", "2,"), '"CONFIG", "OTHER"'),
        (LINES + "vocab_size = 65\nif small:\n  n_layer = 2", "does not give n_layer"),
        (LINES + "vocab_size = (", "not valid Python.*line 6"),
        (PRINTED[:-3], "closing bracket"),
        (PRINTED.replace("  (ln_f)", "...\n  (ln_f)"), "left out"),
        (PRINTED * 2, "more follows"),
    ],
)
def test_what_is_ambiguous_or_cut_is_refused(text, said):
    with pytest.raises(paramlens.ModelError, match=said):
        from_text(text.encode())


@pytest.mark.parametrize(
    ("form", "settings"),
    [
        ("nanogpt", {}),
        ("nanogpt", {"qkv_bias": 0, "output_bias": 0, "ffn_bias": 0, "norm": "rms"}),
        ("raschka", {"tied": 0, "qkv_bias": 0}),
        ("raschka", {"tied": 0, "layers": 3}),
        ("transformers", {"tied": 0, "ffn": 1000}),
    ],
)
def test_an_export_reads_back_and_exports_again(form, settings):
    model = preset("gpt2").replace(settings)
    text = export(model, form).text
    read = from_text(text.encode())
    assert read.inventory.roles == model.inventory.roles
    assert export(read, form).text == text


def test_printed_text_is_counted_and_marked():
    model = from_params(to_params(from_text(PRINTED.encode())))
    count = paramlens.Count(model)
    assert (count.total, count.certainty) == (1600 + 3 * (16 + 4 * 72), "as printed")
    assert count.roles["attention"] == 3 * 4 * 72
    assert model.inventory.marked(count.total) == "2,512 (as printed)"
    said = " ".join(count.notes)
    assert "Tied, the total is 1,712" in said
    assert '1 module ("RMSNorm")' in said


@pytest.mark.parametrize(
    ("form", "entry", "between"),
    [
        ("{}", "{} = {}", "\n"),
        ("{}", "{}: {}", "\n"),
        ("{{{}}}", '"{}": {}', ", "),
        ("cfg = {{{}}}", "'{}': {}", ", "),
        ("GPTConfig({})", "{}={}", ", "),
        ("class GPTConfig:\n    {}", "{}: int = {}", "\n    "),
    ],
)
def test_the_line_that_a_refusal_asks_for_mends_the_config(form, entry, between):
    sizes = {"n_layer": 6, "n_head": 6, "n_embd": 384, "block_size": 256}
    entries = [entry.format(*size) for size in sizes.items()]
    with pytest.raises(paramlens.ModelError) as refusal:
        from_text(form.format(between.join(entries)).encode())
    assert "vocab=" not in str(refusal.value)
    entries.append(str(refusal.value).split("`")[1].replace("N", "65"))
    assert from_text(form.format(between.join(entries)).encode()).inventory.total == 10_770_816


def test_a_setting_is_offered_where_one_can_be_given(tmp_path):
    (path := tmp_path / "config.py").write_text(LINES)
    with pytest.raises(paramlens.ModelError, match=r"`vocab_size = N`.* Or set vocab=N"):
        paramlens.count(path)
