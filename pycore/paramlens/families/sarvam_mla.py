from .deepseek_v3 import deepseek_v3

sarvam_mla = deepseek_v3.derive(
    "sarvam_mla", "Sarvam MLA", class_aliases={"SarvamMLAForCausalLM": "ForCausalLM"}
)
