from ..model import fields as f
from ..model.blocks.heads import heads_biased_by
from .mixtral import mixtral

phimoe = mixtral.derive(
    "phimoe",
    "Phi MoE",
    fields={f.norm: "layer", f.fewest_experts: 2},
    heads=heads_biased_by("lm_head_bias"),
)
