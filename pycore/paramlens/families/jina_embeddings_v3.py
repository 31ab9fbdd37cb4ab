"""Jina Embeddings v3: XLM-RoBERTa with rotary positions. Its LoRA adapters are separate files."""

from ..model import fields as f
from ._encoders import ROTARY, encoder

jina_embeddings_v3 = encoder.derive(
    "jina_embeddings_v3",
    "Jina Embeddings v3",
    fields={**ROTARY, f.head_comes_first: 1},
)
