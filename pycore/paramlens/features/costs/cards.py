"""The usual graphics cards: their memory, and their peak speed for 16-bit products."""

from typing import NamedTuple

GIB = 2**30
_LIGHTNING = (
    "PyTorch Lightning’s table of NVIDIA’s data sheets",
    "https://github.com/Lightning-AI/pytorch-lightning/blob/"
    "0099032b35bf52f74c6229793be5891e30f091f4/src/lightning/fabric/utilities/throughput.py",
)
_LLM_C = (
    "llm.c’s table of NVIDIA’s white papers",
    "https://github.com/karpathy/llm.c/blob/0e69e3ae466694915e9f7e5742b3c55edacc20fd/llmc/mfu.h",
)


class Card(NamedTuple):
    title: str
    peak: int
    """FLOPs a second, with dense matrices. Advertised figures that assume sparsity are double."""
    source: str
    url: str


CARDS = {
    "h100": Card("H100 SXM", 989_400 * 10**9, *_LIGHTNING),
    "a100": Card("A100", 312 * 10**12, *_LIGHTNING),
    "rtx4090": Card("RTX 4090", 165_200 * 10**9, *_LLM_C),
    "l4": Card("L4", 121 * 10**12, *_LIGHTNING),
    "t4": Card("T4", 65 * 10**12, *_LIGHTNING),
}
MEMORY_SIZES = {16: "T4", 24: "RTX 4090", 40: "A100", 80: "H100"}
"""In GiB, and a card that is sold with that much."""
