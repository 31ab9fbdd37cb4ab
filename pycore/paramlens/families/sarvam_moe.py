from .glm4_moe import glm4_moe

sarvam_moe = glm4_moe.derive(
    "sarvam_moe", "Sarvam MoE", class_aliases={"SarvamMoEForCausalLM": "ForCausalLM"}
)
