from .idefics3 import idefics3

smolvlm = idefics3.derive("smolvlm", "SmolVLM")
