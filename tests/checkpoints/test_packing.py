"""Every packing scheme gives the parameters of the model before quantisation."""

import struct

import gguf
import pytest

import paramlens
from paramlens.sources.checkpoints.gguf import TYPES

from .files import CONFIG, TOTAL, changes, llama, read_bytes, write_safetensors

GROUP = 64


def gptq(bits):
    return lambda out, inputs: {
        "qweight": ("I32", inputs * bits // 32, out),
        "qzeros": ("I32", inputs // GROUP, out * bits // 32),
        "scales": ("F16", inputs // GROUP, out),
        "g_idx": ("I32", inputs),
    }


def awq(out, inputs):
    return {
        "qweight": ("I32", inputs, out // 8),
        "qzeros": ("I32", inputs // GROUP, out // 8),
        "scales": ("F16", inputs // GROUP, out),
    }


def bitsandbytes(dtype, per_value):
    return lambda out, inputs: {
        "weight": (dtype, out * inputs // per_value, 1),
        "weight.absmax": ("U8", out * inputs // GROUP),
        "weight.quant_map": ("F32", 16),
        "weight.nested_absmax": ("F32", 4),
        "weight.nested_quant_map": ("F32", 256),
        "weight.quant_state.bitsandbytes__nf4": ("U8", 171),
    }


def int8(out, inputs):
    return {"weight": ("I8", out, inputs), "SCB": ("F32", out), "weight_format": ("U8",)}


def mlx(bits):
    return lambda out, inputs: {
        "weight": ("U32", out, inputs * bits // 32),
        "scales": ("F16", out, inputs // GROUP),
        "biases": ("F16", out, inputs // GROUP),
    }


def compressed(bits, dtype="I32"):
    return lambda out, inputs: {
        "weight_packed": (dtype, out, inputs * bits // int(dtype[1:])),
        "weight_scale": ("F16", out, inputs // GROUP),
        "weight_zero_point": ("I32", out // 8, inputs // GROUP),
        "weight_shape": ("I64", 2),
        "weight_g_idx": ("I32", inputs),
        "weight_global_scale": ("F32", 1),
        "input_global_scale": ("F32", 1),
    }


def fp8(out, inputs):
    scales = {"weight_scale_inv": ("F32", out // 128, inputs // 128), "input_scale": ("F32",)}
    return {"weight": ("F8_E4M3", out, inputs), **scales}


def fp4(out, inputs):
    return {"weight": ("F4", out, inputs), "scale": ("F8_E8M0", out, inputs // 32)}


def nvfp4(out, inputs):
    scales = {"weight_scale": ("F8_E4M3", out, inputs // 16), "weight_scale_2": ("F32",)}
    return {"weight": ("U8", out, inputs // 2), **scales}


def mxfp6(out, inputs):
    return {
        "weight_packed": ("U8", out, inputs * 6 // 8),
        "weight_scale": ("U8", out, inputs // 32),
    }


def exl3(bits):
    return lambda out, inputs: {
        "trellis": ("I16", inputs // 16, out // 16, 16 * bits),
        "suh": ("F16", inputs),
        "svh": ("F16", out),
        "mcg": ("I32",),
    }


def whole_bytes(weights, scales):
    return lambda out, inputs: {weights: ("I8", out, inputs), scales: ("F16", out, 1)}


def groups(*pairs):
    listed = [{"targets": targets, "weights": {"num_bits": bits}} for targets, bits in pairs]
    return {
        "quant_method": "compressed-tensors",
        "config_groups": dict(zip("ab", listed, strict=False)),
    }


def only_in(part, these, others):
    """`these` tensors where the name has `part`, and `others` elsewhere."""
    return llama(others) | {name: kind for name, kind in llama(these).items() if part in name}


SCHEMES = {
    **{f"gptq {n}": (llama(gptq(n)), {"quant_method": "gptq", "bits": n}) for n in (2, 3, 4, 8)},
    "gptq, dynamic": (
        only_in("mlp", gptq(8), gptq(4)),
        {"bits": 4, "dynamic": {"mlp": {"bits": 8}}},
    ),
    "awq": (llama(awq), {"quant_method": "awq", "bits": 4}),
    "nf4": (llama(bitsandbytes("U8", 2)), {"quant_method": "bitsandbytes", "load_in_4bit": True}),
    "nf4 in floats": (llama(bitsandbytes("F16", 4)), {"quant_method": "bitsandbytes"}),
    "int8": (llama(int8), {"quant_method": "bitsandbytes", "load_in_8bit": True}),
    **{f"mlx {n}": (llama(mlx(n)), {"bits": n, "group_size": GROUP}) for n in (3, 4, 6)},
    "mlx, mixed": (
        only_in("1.mlp.down_proj", mlx(6), mlx(4)),
        {"bits": 4, "model.layers.1.mlp.down_proj": {"bits": 6}},
    ),
    "compressed 4": (llama(compressed(4)), groups((["Linear"], 4))),
    "compressed 7": (llama(compressed(7)), groups((["Linear"], 7))),
    "compressed mxfp6": (llama(mxfp6), groups((["Linear"], 6))),
    "compressed int8": (llama(whole_bytes("weight", "weight_scale")), groups((["Linear"], 8))),
    "exl3": (only_in("mlp", exl3(3), exl3(5)), {"quant_method": "exl3", "bits": 3.5}),
    "compressed fp4": (llama(compressed(4, "U8")), groups((["Linear"], 4))),
    "compressed, two groups": (
        only_in("down_proj", compressed(8), compressed(4)),
        groups((["Linear"], 4), ([r"re:.*\.(down|other)_proj$"], 8)),
    ),
    "fp8": (llama(fp8), {"quant_method": "fp8"}),
    "F4": (llama(fp4), {"quant_method": "fp8"}),
    "nvfp4": (llama(nvfp4), {"quant_method": "modelopt"}),
}


@pytest.mark.parametrize("scheme", SCHEMES)
def test_packed_weights_are_unpacked_and_their_scales_left_out(tmp_path, scheme):
    tensors, stated = SCHEMES[scheme]
    path = write_safetensors(tmp_path / "model.safetensors", tensors)
    alone = paramlens.count(path)
    assert alone.total == TOTAL
    assert not any(tensor.unclassified for tensor in alone.tensors)
    assert not alone.checkpoint["lower_bound"]
    assert any(t.inferred for t in alone.tensors) == scheme.startswith(
        ("mlx", "comp", "gptq", "awq")
    )

    key = "quantization" if "mlx" in scheme else "quantization_config"
    for model_type in ("llama", "unheard_of"):
        write_safetensors(path, tensors, CONFIG | {key: stated, "model_type": model_type})
        count = paramlens.count(path)
        assert (count.total, count.roles) == (TOTAL, alone.roles)
        assert changes(count).keys() <= {"packing", "scales"}
        assert not any(tensor.inferred for tensor in count.tensors)


def test_bits_per_weight_include_the_scales(tmp_path):
    path = write_safetensors(tmp_path / "model.safetensors", llama(mlx(4)))
    storage = paramlens.count(path).checkpoint["storage"]
    assert storage["ffn"] == {"weights": 786_432, "bytes": 442_368, "bits": 4.5, "dtypes": ["U32"]}
    assert storage["token_embedding"]["bits"] == 16


def test_mxfp4_blocks_hold_two_weights_in_a_byte(tmp_path):
    experts = "model.layers.0.mlp.experts.down_proj"
    tensors = {
        f"{experts}_blocks": ("U8", 4, 96, 2, 16),
        f"{experts}_scales": ("U8", 4, 96, 2),
        f"{experts}_bias": ("BF16", 4, 96),
    }
    count = paramlens.count(write_safetensors(tmp_path / "a.safetensors", tensors))
    assert sorted(tensor.shape for tensor in count.tensors) == [(4, 96), (4, 96, 64)]
    assert changes(count) == {"scales": -768, "packing": 12_288}
    assert count.active is None


def test_fp4_experts_are_doubled_and_other_bytes_are_not(tmp_path):
    tensors = {
        "layers.0.ffn.experts.0.w1.weight": ("I8", 8, 32),
        "layers.0.ffn.experts.0.w1.scale": ("F8_E8M0", 8, 2),
        "layers.0.ffn.shared_experts.w1.weight": ("I8", 8, 64),
        "layers.0.ffn.router.scale": ("BF16", 64),
    }
    config = {
        "model_type": "x",
        "expert_dtype": "fp4",
        "quantization_config": {"quant_method": "fp8"},
    }
    count = paramlens.count(write_safetensors(tmp_path / "a.safetensors", tensors, config))
    assert {r: n for r, n in count.roles.items() if n} == {"experts": 512, "ffn": 512, "router": 64}


def test_packing_that_cannot_be_undone_is_never_shown_as_exact(tmp_path):
    path = write_safetensors(tmp_path / "a.safetensors", {"mlp.up_proj.qweight": ("I32", 8, 64)})
    count = paramlens.count(path)
    assert (count.stored, count.active, count.checkpoint["lower_bound"]) == (512, None, True)
    assert "mlp.up_proj.qweight" in count.notes[0]
    assert "at least" in repr(count)


def test_a_pattern_that_could_run_for_ever_is_not_run(tmp_path):
    stated = groups((["Linear"], 8), (["re:(.*)*(.*)*x"], 2))
    config = CONFIG | {"quantization_config": stated}
    path = write_safetensors(tmp_path / "model.safetensors", llama(compressed(4)), config)
    assert changes(paramlens.count(path)).keys() == {"packing", "scales"}


UNKNOWN = {
    "exl2": lambda o, i: {
        "q_weight": ("I32", i // 8, o),
        "q_scale": ("I32", i // 32, o // 8),
        "q_scale_max": ("F16", i // 32),
        "q_groups": ("I16", i // 16),
        "q_invperm": ("I32", i),
    },
    "hqq, a byte each": lambda o, i: {
        "W_q": ("U8", o * i // GROUP, GROUP),
        "scale": ("F16", o * i // GROUP, 1),
        "zero": ("F16", o * i // GROUP, 1),
        "nbits": ("I32",),
        "packing": ("U8", 7),
        "shape": ("I64", 2),
    },
    "aqlm": lambda o, i: {
        "codes": ("I16", o, i // 8, 1),
        "codebooks": ("F16", 1, 65536, 1, 8),
        "scales": ("F16", o, 1, 1, 1),
    },
    "vptq": lambda o, i: {
        "indices": ("I32", 1, o // 8, i // 2),
        "centroids.weight": ("F16", 1, 65536 * 8),
        "weight_bias": ("F16", i),
    },
    "bitnet": lambda o, i: {"weight": ("U8", o // 4, i), "weight_scale": ("F16", 1)},
    "four bits in bytes": lambda o, i: {"weight": ("I8", o, i // 2), "weight_scale": ("F16", o, 1)},
    "quanto 4": lambda o, i: {
        "weight._data._data": ("U8", o * i // 256, 128),
        "weight._scale": ("F16", o * i // 128, 1),
        "weight._shift": ("F16", o * i // 128, 1),
        "output_scale": ("F16",),
    },
    "torchao 4": lambda o, i: {
        "_weight_qdata": ("I8", o, i // 2),
        "_weight_scale": ("F16", i // 128, o),
        "_weight_zero_point": ("F16", i // 128, o),
    },
    "torchao in tiles": lambda o, i: {
        "_weight_qdata": ("I32", o // 8, i // 128, 32, 4),
        "_weight_scale_and_zero": ("F16", i // 128, o, 2),
    },
    "marlin": lambda o, i: {"B": ("I32", i // 16, o * 2), "s": ("F16", i // 128, o)},
    "higgs": lambda o, i: {"weight": ("I16", o // 4, i), "tables2": ("F32", 256, 256, 2)},
    "sparse": lambda o, i: {"compressed": ("F16", o, i // 2), "bitmask": ("U8", o, i // 8)},
    "with the original": lambda o, i: {"weight": ("F16", o, i), "qweight": ("U8", o, i // 2)},
    "in 64 bits": lambda o, i: {"bits": ("I64", o, i // 64)},
    "flat": lambda o, i: {"packed": ("U8", o * i // 2), "scale": ("F32", o)},
    "a table beside bytes": lambda o, i: {"weight": ("I8", o, i), "lut": ("F16", o, 256)},
}


@pytest.mark.parametrize("scheme", UNKNOWN)
def test_an_unknown_packing_is_a_true_lower_bound_and_no_disagreement(tmp_path, scheme):
    tensors = llama(UNKNOWN[scheme])
    path = write_safetensors(tmp_path / "model.safetensors", tensors)
    alone = paramlens.count(path)
    assert alone.checkpoint["lower_bound"]
    assert 83_200 <= alone.total <= TOTAL
    configured = paramlens.count(write_safetensors(path, tensors, CONFIG))
    assert configured.total == TOTAL
    assert changes(configured).keys() <= {"packing", "scales", "buffers"}
    for count in (alone, configured):
        assert "We cannot tell" in count.notes[0]
        assert all(s["bits"] is None for r, s in count.checkpoint["storage"].items() if r == "ffn")
        assert count.checkpoint["storage"]["token_embedding"]["bits"] == 16


@pytest.mark.parametrize("head", [("F16", 9000, 256), ("I8", 9000, 128)])
def test_a_copy_of_a_large_tied_table_does_not_lift_a_lower_bound(tmp_path, head):
    tables = {"model.embed_tokens.weight": ("F16", 9000, 256), "lm_head.weight": head}
    tensors = llama(UNKNOWN["torchao 4"]) | tables
    count = paramlens.count(write_safetensors(tmp_path / "model.safetensors", tensors))
    assert count.total <= TOTAL + (9000 - 320) * 256
    assert changes(count)["tied_copy"] == -9000 * head[2]
    assert "The stored head is left out" in " ".join(count.notes)


def test_an_unknown_packing_does_not_hide_a_disagreement_elsewhere(tmp_path):
    config = CONFIG | {"tie_word_embeddings": False}
    path = write_safetensors(tmp_path / "model.safetensors", llama(UNKNOWN["marlin"]), config)
    assert changes(paramlens.count(path))["absent"] == 81_920


@pytest.mark.parametrize(
    "names", [("weight._data", "weight._scale"), ("_weight_qdata", "_weight_scale")]
)
def test_bytes_hold_one_weight_if_the_matrices_have_their_full_size(tmp_path, names):
    path = write_safetensors(tmp_path / "model.safetensors", llama(whole_bytes(*names)))
    count = paramlens.count(path)
    assert (count.total, count.checkpoint["lower_bound"]) == (TOTAL, False)


@pytest.mark.parametrize("bits", [3, 5, 6, 7])
def test_idle_bits_in_a_packed_value_are_not_weights(tmp_path, bits):
    def matrix(out, inputs):
        return compressed(bits)(out, inputs) | {
            "weight_packed": ("I32", out, -(-inputs // (32 // bits)))
        }

    config = {"model_type": "x", "quantization_config": groups((["Linear"], bits))}
    path = write_safetensors(tmp_path / "model.safetensors", llama(matrix), config)
    assert paramlens.count(path).total == TOTAL


def test_indices_and_masks_are_never_parameters(tmp_path):
    extra = {"model.order": ("I64", 64), "model.seen": ("BOOL", 64, 64), "model.step": ("I32",)}
    count = paramlens.count(write_safetensors(tmp_path / "a.safetensors", llama() | extra))
    assert (count.total, count.checkpoint["lower_bound"]) == (TOTAL, False)


def test_every_type_of_the_gguf_package_has_its_size():
    for kind, sizes in gguf.GGML_QUANT_SIZES.items():
        assert TYPES[kind.value] == (kind.name, *sizes)


@pytest.mark.parametrize(("each", "known"), [(1152, 2304), (1088, None)])
def test_q2_0_has_64_weights_in_18_bytes_unless_a_fork_took_its_number(each, known):
    header = b"GGUF" + struct.pack("<IQQ", 3, 2, 0)
    for n in range(2):
        name = f"blk.{n}.ffn_up.weight".encode()
        header += struct.pack(f"<Q{len(name)}sIQQIQ", len(name), name, 2, 128, 32, 42, n * each)
    count = paramlens.Count(read_bytes({"a.gguf": (header, 160 + 2 * each)}))
    assert (count.total, count.checkpoint["storage"]["ffn"]["bytes"]) == (8192, known)
