"""Persistent buffers are stored and not counted, and no parameter is taken for one."""

import json

import pytest

import paramlens
from paramlens.sources.checkpoints.names import Namer

from ..reference import buffers
from .files import TOTAL, changes, llama, write_safetensors

RECORDED = json.loads(buffers.RECORDING.read_text())


def mistaken(model_type, model):
    namer = Namer([], model_type)
    counted = [name for name in model["buffers"] if not namer.is_buffer(name)]
    return counted + [name for name in model["parameters"] if namer.is_buffer(name)]


def test_every_recorded_model_has_its_buffers_and_keeps_its_parameters():
    assert sum(bool(model["buffers"]) for model in RECORDED.values()) > 50
    assert {t: wrong for t, model in RECORDED.items() if (wrong := mistaken(t, model))} == {}


@pytest.mark.full
def test_every_text_model_that_builds_has_its_buffers_and_keeps_its_parameters():
    built = {t: model for t in buffers.text_types() if (model := buffers.stored_names(t))}
    assert len(built) > 300
    assert {t: wrong for t, model in built.items() if (wrong := mistaken(t, model))} == {}
    untyped = Namer([])
    assert [n for model in built.values() for n in model["saved"] if untyped.is_buffer(n)] == []


def counted(tmp_path, extra, config=None):
    tensors = llama() | {f"model.layers.1.{name}": kind for name, kind in extra.items()}
    return paramlens.count(write_safetensors(tmp_path / "model.safetensors", tensors, config))


def test_minimax_stores_its_decays_and_does_not_learn_them(tmp_path):
    extra = {
        "self_attn.diagonal_decay": ("F32", 1, 2, 256, 256),
        "self_attn.key_decay": ("F32", 2, 256, 1),
        "self_attn.query_decay": ("F32", 2, 256, 1),
        "self_attn.slope_rate": ("F32", 2, 1, 1),
    }
    count = counted(tmp_path, extra)
    assert (count.total, changes(count)) == (TOTAL, {"buffers": -132_098})


@pytest.mark.parametrize(
    ("name", "model_type", "learned"),
    [
        ("mlp.expert_bias", "afmoe", True),
        ("mlp.expert_bias", "hy_v3", False),
        ("mlp.expert_bias", None, True),
        ("feed_forward.expert_bias", None, False),
        ("mlp.gate.e_score_correction_bias", None, False),
        ("mlp.experts.e_score_correction_bias", None, True),
        ("mlp.moe_statics.e_score_correction_bias", None, True),
        ("mlp.gate.bias", None, True),
        ("experts.router_bias", None, True),
        ("norm1.shift", None, True),
        ("mlp.act_fn.beta", None, False),
        ("swish.beta", None, True),
    ],
)
def test_a_name_is_a_buffer_in_one_model_and_learned_in_another(
    tmp_path, name, model_type, learned
):
    count = counted(tmp_path, {name: ("F32", 8)}, model_type and {"model_type": model_type})
    assert count.checkpoint["buffer_bytes"] == (0 if learned else 32)


def test_a_gguf_balancing_bias_is_learned_where_transformers_learns_it():
    name = "blk.3.exp_probs_b.bias"
    assert Namer([], "deepseek2").is_buffer(name)
    assert not Namer([], "ernie4_5-moe").is_buffer(name)
