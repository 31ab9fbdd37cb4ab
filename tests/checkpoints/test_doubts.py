"""Where a source cannot tell the whole model, the count says so, or is refused."""

import csv
import io
from types import SimpleNamespace

import pytest

import paramlens
from paramlens import ModelError
from paramlens.hosts.terminal.main import main
from paramlens.sources.links import from_params, to_params
from paramlens.sources.locate import load

from . import torch_files
from .files import CONFIG, TOTAL, VOCAB, WIDTH, llama, write_safetensors, write_shards

TABLE = VOCAB * WIDTH


def state(**more):
    shapes = {name: shape for name, (_, *shape) in llama().items()} | more
    return {name: SimpleNamespace(shape=tuple(shape)) for name, shape in shapes.items()}


def warned(capsys, source):
    """What the terminal prints above the bar, and the same model's two tables."""
    assert main(["count", str(source)]) == 0
    top = " ".join(capsys.readouterr().out.partition("\n\n")[0].split())
    rows = csv.DictReader(io.StringIO(paramlens.export(source, "csv")))
    return top, next(rows)["warning"], paramlens.export(source, "markdown")


@pytest.mark.parametrize("name", ["sinusoid_table", "rope_cache", "alibi", "pad_mask", "rope.cos"])
def test_a_plainly_fixed_table_is_a_buffer(name):
    count = paramlens.count(state(**{name: (64, WIDTH)}))
    assert (count.total, count.certainty) == (TOTAL, "exact")


@pytest.mark.parametrize(
    ("name", "counted"),
    [
        ("pe", 0),
        ("pos_encoding", 0),
        ("positional_encoding", 0),
        ("pos_enc", 0),
        ("pos_embedding", 1),
    ],
)
def test_a_name_that_is_used_both_ways_gives_both_totals(tmp_path, capsys, name, counted):
    totals = TOTAL, TOTAL + 64 * WIDTH
    path = write_safetensors(tmp_path / "m.safetensors", llama() | {name: ("F32", 64, WIDTH)})
    count = paramlens.count(path)
    assert (count.total, count.certainty) == (totals[counted], "inferred")
    assert all(f"the total is {totals[not counted]:,}" in text for text in warned(capsys, path))
    assert paramlens.count(path, tied=0).certainty == "inferred"


def test_flax_says_what_is_a_parameter():
    count = paramlens.count({"params": state(pe=(64, WIDTH))})
    assert (count.total, count.certainty) == (TOTAL + 64 * WIDTH, "exact")


def test_a_layer_called_attn_keeps_its_bias():
    assert paramlens.count(state(**{"attn.weight": (3, 4), "attn.bias": (3,)})).total == TOTAL + 15


def test_a_state_dict_may_have_lost_its_tie(tmp_path):
    cloned = torch_files.nanogpt() | {"lm_head.weight": torch_files.Tensor(65, 32)}
    (path := tmp_path / "half.pt").write_bytes(torch_files.saved(cloned))
    sources = (path, torch_files.TOTAL), (state(**{"lm_head.weight": (VOCAB, WIDTH)}), TOTAL)
    for source, tied in sources:
        (note,) = (n for n in paramlens.count(source).notes if n.startswith("More than one table"))
        assert f"{tied:,} parameters" in note


def test_the_files_figure_stands_beside_a_config_that_disagrees(tmp_path, capsys):
    larger = {"model.embed_tokens.weight": ("F16", 2 * VOCAB, WIDTH), "<b>|x": ("F16", 1, 7)}
    write_safetensors(tmp_path / "model.safetensors", llama() | larger, CONFIG)
    count, said = paramlens.count(tmp_path), warned(capsys, tmp_path)
    assert count.total == TOTAL
    assert all(f"files have {TOTAL + TABLE + 7:,}" in text for text in (*said, repr(count)))
    assert "<b>" not in said[-1]


def test_missing_shards_are_said_beside_a_configs_total(tmp_path, capsys):
    write_shards(tmp_path, llama(), config=CONFIG)[-1].unlink()
    count = paramlens.count(tmp_path)
    assert count.stored < count.total == TOTAL
    assert all(f"read have {count.stored:,}" in text for text in warned(capsys, tmp_path))


PRINTED = """Net(
  (embed): Embedding(100, 16)
  (mlp): {}(
    {}
    (act): SiLU()
  )
)"""
ROUTER = "(router): Linear(in_features=16, out_features=4, bias=False)"


@pytest.mark.parametrize(
    ("kind", "child"), [("MixtralExperts", ""), ("MoE", ROUTER), ("Block", "(experts): Bank()")]
)
def test_a_printed_mixture_without_its_experts_sizes_is_refused(tmp_path, kind, child):
    (path := tmp_path / "model.txt").write_text(PRINTED.format(kind, child))
    with pytest.raises(ModelError, match=r"no sizes for the experts.*paramlens.count\(model\)"):
        paramlens.count(path)


def test_a_printed_mixture_with_sizes_counts(tmp_path):
    experts = "(experts): ModuleList(\n(0-3): 4 x Linear(in_features=16, out_features=16)\n)"
    (path := tmp_path / "model.txt").write_text(PRINTED.format("MoE", f"{ROUTER}\n{experts}"))
    assert paramlens.count(path).total == 1600 + 64 + 4 * 272


def test_a_module_with_only_an_activation_is_named_beside_the_total(tmp_path, capsys):
    (path := tmp_path / "model.txt").write_text(PRINTED.format("BareMLP", ""))
    assert all("BareMLP" in text for text in warned(capsys, path))
    assert "BareMLP" in paramlens.Count(from_params(to_params(load(path)))).notes[0]


def test_a_vector_with_an_entry_for_each_token_is_the_tied_heads_bias():
    tensors = state(**{"out.bias": (VOCAB,)})
    tensors["out.weight"] = tensors["model.embed_tokens.weight"]
    assert paramlens.count(tensors).roles["head"] == VOCAB
    assert paramlens.count(tensors, tied=0).total == TOTAL + VOCAB + TABLE


def test_settings_that_wait_on_a_role_are_refused_once_with_the_way_forward():
    with pytest.raises(ModelError, match=r'^This model .*"odd".*--role.*roles=') as refusal:
        paramlens.count(state(odd=(7, 9)), tied=0, vocab=500)
    assert len(refusal.value.problems) == 1


def halves(folder, *names):
    tensors = list(llama().items())
    for n, name in enumerate(names):
        write_safetensors(folder / f"{name}.safetensors", dict(tensors[n :: len(names)]))


@pytest.mark.parametrize("names", [("model_0", "model_1"), ("w.00", "w.01", "w.02"), ("b", "a")])
def test_files_with_no_tensor_in_common_are_one_model(tmp_path, names):
    halves(tmp_path, *names)
    count = paramlens.count(tmp_path)
    assert count.total == TOTAL
    assert "we count them as one model" in count.notes[0]


def test_an_unreadable_numbered_part_makes_the_count_partial(tmp_path):
    halves(tmp_path, "model_0", "model_1", "model_2")
    assert paramlens.count(tmp_path / "model_1.safetensors").total == TOTAL
    (tmp_path / "model_2.safetensors").write_bytes(b"")
    assert paramlens.count(tmp_path).certainty == "partial"


@pytest.mark.parametrize("prefix", ["", "other."])
def test_two_whole_models_are_not_joined(tmp_path, prefix):
    write_safetensors(tmp_path / "model_0.safetensors", llama())
    write_safetensors(tmp_path / "model_1.safetensors", {prefix + k: v for k, v in llama().items()})
    assert paramlens.count(tmp_path).total == TOTAL
