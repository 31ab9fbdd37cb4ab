from ..model.blocks.compose import group, when
from ..model.blocks.decoder import NORMS, NORMS_AFTER
from ..model.expressions import Field
from ..model.readers import Flag
from .llama import llama

_post_norm = Field[int]("post_norm")

hyperclovax = llama.derive(
    "hyperclovax",
    "HyperCLOVA X",
    fields={_post_norm: Flag("use_post_norm")},
    norms=group(NORMS, when(_post_norm, NORMS_AFTER)),
)
