"""GLM-4.5V and GLM-4.6V: GLM-4.1V's tower beside GLM-4 MoE."""

from ..model import fields as f
from ..model.family import AtMost
from .glm4_moe import glm4_moe
from .glm4v import glm4v

TEXT = glm4_moe.derive(
    "glm4v_moe_text",
    "GLM-4V MoE",
    fields={f.mrope_section: (8, 12, 12)},
    rules=(*glm4_moe.rules, AtMost(f.heads.name, f.width.name, f.head_dim.name)),
)

glm4v_moe = glm4v.derive("glm4v_moe", "GLM-4V MoE", text=TEXT)
