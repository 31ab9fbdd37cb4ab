"""One module for each of transformers' model types, with a Family of the same name.

Modules whose names begin with an underscore hold what several types share.
"""

COMMON = ("gpt2", "llama", "mistral", "qwen2", "qwen3")
"""The page starts with these families, and fetches the others when it meets one."""

PLAIN_DECODERS: dict[str, dict[str, object]] = {
    "gpt2": {},
    "gpt_neo": {"attention_types": [[["global"], 1]]},
    "gpt_bigcode": {},
    "llama": {},
    "mistral": {"sliding_window": None},
    "qwen2": {},
    "qwen3": {},
    "starcoder2": {},
    "stablelm": {"partial_rotary_factor": 1.0},
    "olmo": {},
    "mixtral": {},
    "granitemoe": {},
}
"""The types that a model can be exported as, in order of preference, with the keys that turn
off their own habits."""
