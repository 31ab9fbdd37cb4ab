from ._deepseek import with_one_expert_count
from .glm4_moe import glm4_moe

sarvam_moe = glm4_moe.derive(
    "sarvam_moe",
    "Sarvam MoE",
    adapt=with_one_expert_count,
    class_aliases={"SarvamMoEForCausalLM": "ForCausalLM"},
)
