"""Counting a live model on the meta device, with torchinfo as the peer. In CPU time."""

import sys
import time
from collections.abc import Callable, Iterator
from importlib import import_module

import paramlens

from .results import Result

ROUNDS = 15


def measure() -> Iterator[Result]:
    torch, torchinfo, transformers = map(import_module, ("torch", "torchinfo", "transformers"))
    with torch.device("meta"):
        model = transformers.LlamaForCausalLM(transformers.LlamaConfig())
    # A plain container hides the config, so that roles and settings have to be worked out.
    bare = torch.nn.ModuleDict({**dict(model.model.named_children()), "lm_head": model.lm_head})
    for name, module in (("transformers", model), ("plain torch", bare)):
        ours, total = _best(lambda m: paramlens.count(m).total, module)
        peer, theirs = _best(lambda m: torchinfo.summary(m, verbose=0).total_params, module)
        if total != theirs:
            sys.exit(f"torchinfo counts {theirs:,} and we count {total:,}.")
        detail = f"{total:,} parameters: {1000 * ours:.1f} ms; the peer {1000 * peer:.1f} ms"
        yield Result(f"Live 7B in {name}, against torchinfo", peer / ours, "×", 1, detail, True)


def _best(work: Callable[[object], int], module: object) -> tuple[float, int]:
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        total = work(module)
        times.append(time.process_time() - start)
    return min(times), total


if __name__ == "__main__":
    print(*measure(), sep="\n")
