"""Checkpoints for tests: small ones written by the formats' own packages, large ones as headers."""

import json
from math import prod

import gguf
import numpy as np
from safetensors.numpy import save_file

from paramlens.sources.checkpoints.protocol import Chunk, drive
from paramlens.sources.checkpoints.reading import read

NUMPY = {"F32": "f4", "F16": "f2", "I64": "i8", "I32": "i4", "U32": "u4", "I8": "i1", "U8": "u1"}
BITS = {"F4": 4, "F8_E4M3": 8, "F8_E8M0": 8, "BF16": 16, "I16": 16, "BOOL": 8} | {
    name: 8 * int(code[1]) for name, code in NUMPY.items()
}
WIDTH, FFN, VOCAB, LAYERS = 256, 512, 320, 2
CONFIG = {
    "model_type": "llama",
    "architectures": ["LlamaForCausalLM"],
    "vocab_size": VOCAB,
    "max_position_embeddings": 64,
    "hidden_size": WIDTH,
    "intermediate_size": FFN,
    "num_hidden_layers": LAYERS,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "tie_word_embeddings": True,
}
TOTAL = 1_262_848
"""transformers' count for CONFIG."""
MATRICES = {
    ("self_attn.q_proj", "attn_q"): (WIDTH, WIDTH),
    ("self_attn.k_proj", "attn_k"): (WIDTH // 2, WIDTH),
    ("self_attn.v_proj", "attn_v"): (WIDTH // 2, WIDTH),
    ("self_attn.o_proj", "attn_output"): (WIDTH, WIDTH),
    ("mlp.gate_proj", "ffn_gate"): (FFN, WIDTH),
    ("mlp.up_proj", "ffn_up"): (FFN, WIDTH),
    ("mlp.down_proj", "ffn_down"): (WIDTH, FFN),
}


def llama(matrix=lambda out, inputs: {"weight": ("F16", out, inputs)}, layers=LAYERS):
    """CONFIG's tensors, as name: (dtype, *shape). `matrix` says how each matrix is stored."""
    tensors = {"model.embed_tokens.weight": ("F16", VOCAB, WIDTH)}
    for layer in range(layers):
        for (module, _), shape in MATRICES.items():
            tensors |= {f"model.layers.{layer}.{module}.{k}": v for k, v in matrix(*shape).items()}
        for norm in ("input_layernorm", "post_attention_layernorm"):
            tensors[f"model.layers.{layer}.{norm}.weight"] = ("F16", WIDTH)
    return tensors | {"model.norm.weight": ("F16", WIDTH)}


def llama_gguf(dtype="Q4_K"):
    tensors = {"token_embd.weight": ("Q8_0", VOCAB, WIDTH), "rope_freqs.weight": ("F32", 32)}
    for layer in range(LAYERS):
        tensors |= {
            f"blk.{layer}.{n}.weight": (dtype, *shape) for (_, n), shape in MATRICES.items()
        }
        tensors |= {f"blk.{layer}.{n}_norm.weight": ("F32", WIDTH) for n in ("attn", "ffn")}
    return tensors | {"output_norm.weight": ("F32", WIDTH)}


def header_of(tensors):
    """A safetensors header, and the size of its whole file."""
    described, end = {}, 0
    for name, (dtype, *shape) in tensors.items():
        start, end = end, end + prod(shape) * BITS[dtype] // 8
        described[name] = {"dtype": dtype, "shape": shape, "data_offsets": [start, end]}
    header = framed(json.dumps(described, separators=(",", ":")).encode())
    return header, len(header) + end


def framed(text):
    return len(text).to_bytes(8, "little") + text


def write_safetensors(path, tensors, config=None):
    """By the real package, unless numpy lacks one of the types."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if all(dtype in NUMPY for dtype, *_ in tensors.values()):
        arrays = {name: np.zeros(shape, NUMPY[dtype]) for name, (dtype, *shape) in tensors.items()}
        save_file(arrays, path, metadata={"format": "pt", "odd": '[[[[[[[[[[[[[[[[[[[[{"\\'})
    else:
        write_sparse(path, tensors)
    if config:
        path.with_name("config.json").write_text(json.dumps(config))
    return path


def write_sparse(path, tensors):
    header, size = header_of(tensors)
    with path.open("wb") as file:
        file.write(header)
        file.truncate(size)
    return path


def write_shards(folder, tensors, count=3, config=None):
    names = [f"model-{n + 1:05}-of-{count:05}.safetensors" for n in range(count)]
    where = {tensor: names[n % count] for n, tensor in enumerate(tensors)}
    for name in names:
        held = {tensor: kind for tensor, kind in tensors.items() if where[tensor] == name}
        write_safetensors(folder / name, held, config)
    index = {"metadata": {"total_size": 1, "total_parameters": 1}, "weight_map": where}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    return [folder / name for name in names]


def write_gguf(path, tensors, describe=lambda writer: None, arch="llama", **options):
    writer = gguf.GGUFWriter(path, arch, **options)
    describe(writer)
    for name, (dtype, *shape) in tensors.items():
        kind = gguf.GGMLQuantizationType[dtype]
        in_bytes = gguf.quants.quant_shape_to_byte_shape(shape, kind)
        writer.add_tensor(name, np.zeros(in_bytes, "u1"), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def read_bytes(files, target=None, listed=True, batches=None):
    """A driver over name: bytes, or name: (first bytes, size). `batches` collects what is asked."""

    def answer(need):
        if need.name not in files:
            return None
        held = files[need.name]
        data, size = (held, len(held)) if isinstance(held, bytes) else held
        length = max(min(need.end, size) - need.start, 0)
        return Chunk(data[need.start : need.end].ljust(length, b"\0"), size)

    def answer_all(needs):
        if batches is not None:
            batches.append(needs)
        return [answer(need) for need in needs]

    return drive(read(list(files) if listed else None, target), answer_all)


def changes(count):
    """The bridge by key, once it is seen to add up."""
    found = {step["key"]: step["change"] for step in count.checkpoint["bridge"]}
    assert count.stored + sum(found.values()) == count.total
    return found
