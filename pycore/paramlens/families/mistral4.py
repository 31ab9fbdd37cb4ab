from .deepseek_v3 import deepseek_v3

mistral4 = deepseek_v3.derive("mistral4", "Mistral 4")
