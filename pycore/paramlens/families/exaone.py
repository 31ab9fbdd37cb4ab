"""EXAONE 3 and 3.5, which transformers builds with Llama's classes."""

from .llama import llama

exaone = llama.derive("exaone", "EXAONE", class_aliases={"ExaoneForCausalLM": "ForCausalLM"})
