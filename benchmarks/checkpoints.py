"""Reading headers, with the gguf package and @huggingface/gguf as the peers. All in CPU time."""

import json
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import gguf
import numpy as np

import paramlens
from paramlens_site.node import find_node

from .results import Result

TOKENS = 150_000
LAYERS, EXPERTS = 65, 513
"""With three matrices each, just over 100,000 tensors."""
ROUNDS = 5
PEER = Path(__file__).with_name("gguf_peer.mjs")
PEER_PACKAGE = "@huggingface/gguf@0.4.6"
T = TypeVar("T")


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _against_peers(write_gguf(Path(folder, "tokens.gguf")))
        many = write_many_tensors(Path(folder, "many.safetensors"))
        seconds, count = _best(lambda: paramlens.count(many), ROUNDS)
        detail = f"{sum(t.count for t in count.tensors):,} tensors in {len(count.tensors)} rows"
        yield Result("Open a checkpoint of 100,000 tensors", seconds, "s", 1, detail)
        yield Result("Its peak memory, to its header's size", _memory_ratio(many), "×", 12)


def _memory_ratio(path: Path) -> float:
    tracemalloc.start()
    paramlens.count(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / int.from_bytes(path.read_bytes()[:8], "little")


def _against_peers(path: Path) -> Iterator[Result]:
    ours, stored = _best(lambda: paramlens.count(path).stored, ROUNDS)
    python = _best(lambda: sum(int(t.n_elements) for t in gguf.GGUFReader(path).tensors), 1)
    node = find_node()
    node.npm("install", "--ignore-scripts", "--prefix", ".", PEER_PACKAGE, cwd=path.parent)
    script = json.loads(node.run(PEER, path, str(ROUNDS), cwd=path.parent))
    for name, (seconds, values), budget in (("gguf", python, 30), ("gguf.js", script, 1)):
        if values != stored:
            sys.exit(
                f"{name} counts {values:,} and we count {stored:,}, so the times mean nothing."
            )
        detail = f"{TOKENS:,} tokens: {1000 * ours:.0f} ms; the peer {seconds:.2f} s"
        yield Result(
            f"GGUF header, times faster than {name}", seconds / ours, "×", budget, detail, True
        )


def _best(work: Callable[[], T], rounds: int) -> tuple[float, T]:
    times = []
    for _ in range(rounds):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def write_gguf(path: Path) -> Path:
    """A tokenizer like Qwen's, with types and merges, and the tensors of 32 small layers."""
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_token_list([f"Ġt{n}" for n in range(TOKENS)])
    writer.add_token_types([1] * TOKENS)
    writer.add_token_merges([f"Ġt {n}" for n in range(TOKENS)])
    for layer in range(32):
        for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_up", "ffn_down"):
            writer.add_tensor(f"blk.{layer}.{name}.weight", np.zeros((32, 32), np.float16))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def write_many_tensors(path: Path, layers: range = range(LAYERS)) -> Path:
    described = {
        name: {"dtype": "BF16", "shape": [4, 8], "data_offsets": [64 * n, 64 * n + 64]}
        for n, name in enumerate(name for layer in layers for name in _experts(layer))
    }
    header = json.dumps(described, separators=(",", ":")).encode()
    path.write_bytes(len(header).to_bytes(8, "little") + header + bytes(64 * len(described)))
    return path


def write_many_shards(folder: Path) -> list[Path]:
    """The same tensors with a file for each layer. The index comes first."""
    folder.mkdir()
    shards = [
        write_many_tensors(folder / f"model-{n + 1:05}-of-{LAYERS:05}.safetensors", range(n, n + 1))
        for n in range(LAYERS)
    ]
    where = {name: shard.name for n, shard in enumerate(shards) for name in _experts(n)}
    index = folder / "model.safetensors.index.json"
    index.write_text(json.dumps({"weight_map": where}, indent=2))
    return [index, *shards]


def _experts(layer: int) -> Iterator[str]:
    for expert in range(EXPERTS):
        for matrix in ("gate", "up", "down"):
            yield f"model.layers.{layer}.mlp.experts.{expert}.{matrix}_proj.weight"


if __name__ == "__main__":
    print(*measure(), sep="\n")
