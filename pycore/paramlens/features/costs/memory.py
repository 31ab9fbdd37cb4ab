"""Bytes for weights, and for training them."""

from ...errors import ModelError, Problem, quote

PRECISIONS = {"fp32": 32, "bf16": 16, "fp16": 16, "fp8": 8, "int8": 8, "int4": 4}
"""The bits in one value."""
USUAL_PRECISION = "bf16"
ONE_OF_EACH_SIZE = ("fp32", "bf16", "int8", "int4")
_SPELLINGS = {"float32": "fp32", "bfloat16": "bf16", "float16": "fp16"} | {
    str(PRECISIONS[name]): name for name in ONE_OF_EACH_SIZE
}
ADAM_BYTES = {"weights": 2, "gradients": 2, "master_weights": 4, "moments": 8}
"""For each parameter, in mixed precision. Plain 32-bit training also comes to 16."""


def read_precision(text: str, key: str = "precision") -> str:
    name = text.strip().lower()
    name = _SPELLINGS.get(name, name)
    if name not in PRECISIONS:
        known, what = ", ".join(PRECISIONS), key.replace("_", " ")
        raise ModelError(Problem(key, f"The {what} must be one of {known}, not {quote(text)}."))
    return name


def bytes_of(values: int, precision: str) -> int:
    return -(-values * PRECISIONS[precision] // 8)


def training_bytes(parameters: int) -> dict[str, int]:
    return {name: size * parameters for name, size in ADAM_BYTES.items()}
