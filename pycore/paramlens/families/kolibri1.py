from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group
from ..model.blocks.decoder import SANDWICH_NORMS
from ..model.blocks.feed_forward import EXPERTS, shared_expert
from ..model.readers import Size
from ..model.windows import Window, all_but_every
from ._decoders import mixture

kolibri1 = mixture.derive(
    "kolibri1",
    "Kolibri 1",
    fields={
        f.expert_ffn: Size("moe_intermediate_size"),
        f.shared_ffn: Size("shared_expert_intermediate_size"),
    },
    without=[f.ffn],
    attention=group(ATTENTION, HEAD_NORMS),
    experts=group(EXPERTS, shared_expert()),
    norms=SANDWICH_NORMS,
    window=Window(all_but_every(5)),
)
