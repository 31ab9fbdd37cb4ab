"""Record one row of GPT-2's token table from the Hub: python -m scripts.record_token_row"""

import hashlib
import json
from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors import safe_open

from paramlens.features import token_row

REPOSITORY, WEIGHTS, TENSOR = "openai-community/gpt2", "model.safetensors", "wte.weight"
TOKEN = " cat"
DECIMALS = 4


def main() -> None:
    vocabulary = json.loads(Path(hf_hub_download(REPOSITORY, "vocab.json")).read_bytes())
    index = vocabulary[TOKEN.replace(" ", "Ġ")]  # GPT-2's vocabulary spells a space so.
    weights = Path(hf_hub_download(REPOSITORY, WEIGHTS))
    with safe_open(weights, "np") as tensors:
        values = tensors.get_slice(TENSOR)[index : index + 1][0]
    with weights.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    row = {
        "source": f"{TENSOR} in {WEIGHTS} of {REPOSITORY} (MIT licence), to {DECIMALS} decimals",
        "sha256": digest,
        "token": TOKEN,
        "id": index,
        "values": [round(float(value), DECIMALS) for value in values],
    }
    text = json.dumps(row, separators=(",", ":"))
    Path(token_row.__file__).with_name("row.json").write_text(f"{text}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
