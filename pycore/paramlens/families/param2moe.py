from ._deepseek import with_one_expert_count
from .glm4_moe import glm4_moe

param2moe = glm4_moe.derive(
    "param2moe",
    "Param 2",
    adapt=with_one_expert_count,
    class_aliases={"Param2MoEForCausalLM": "ForCausalLM"},
)
