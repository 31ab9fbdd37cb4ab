from ..model.blocks.decoder import decoder
from ..model.blocks.experts import EXPERTS
from ..model.blocks.heads import decoder_classes
from ..model.family import Family
from ..model.fields import Size, omit
from ..model.values import Follows
from . import mistral

FIELDS = omit(mistral.FAMILY.fields, "ffn_bias") | {
    "experts": Size(("num_experts", "num_local_experts"), 8),
    "experts_per_token": Size("num_experts_per_tok", 2),
    "expert_ffn": Follows(lambda v: v["ffn"], "FFN width"),
}

FAMILY = Family(
    "mixtral",
    "Mixtral",
    FIELDS,
    decoder(ffn=EXPERTS),
    decoder_classes("Mixtral", "sequence", "token", "answers"),
)
