from .glm4_moe import glm4_moe

param2moe = glm4_moe.derive(
    "param2moe", "Param 2", class_aliases={"Param2MoEForCausalLM": "ForCausalLM"}
)
