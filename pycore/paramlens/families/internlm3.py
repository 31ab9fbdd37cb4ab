"""transformers builds it with Llama's classes."""

from .llama import llama

internlm3 = llama.derive(
    "internlm3", "InternLM3", class_aliases={"InternLM3ForCausalLM": "ForCausalLM"}
)
