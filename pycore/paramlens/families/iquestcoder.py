"""transformers builds it with Llama's classes."""

from .llama import llama

iquestcoder = llama.derive(
    "iquestcoder", "IQuest-Coder", class_aliases={"IQuestCoderForCausalLM": "ForCausalLM"}
)
