from ..model import fields as f
from ..model.blocks.attention import ATTENTION, HEAD_NORMS
from ..model.blocks.compose import group
from ..model.blocks.feed_forward import EXPERTS, shared_expert
from ..model.config import Config
from ..model.expressions import Field
from ..model.patterns import each_layer
from ..model.readers import Read, Size, unsupported
from ..model.settings import MILLION
from ._decoders import mixture


def _in_every_layer(name: str, field: Field[int]) -> Read:
    """The publisher lists it layer by layer."""

    def read(config: Config) -> object:
        key = config.find(name) or name
        if not isinstance(config.get(name), list):
            return Size(name).read(config, field)
        sizes = set(each_layer(config, key, config.sizes(name)))
        if len(sizes) != 1 or max(sizes) > MILLION:
            config.reject(key, "must be the same in every layer, and at most a million")
        return sizes.pop()

    return Read(read, name)


hunyuan_v1_moe = mixture.derive(
    "hunyuan_v1_moe",
    "Hunyuan MoE",
    fields={
        f.experts: _in_every_layer("num_experts", f.experts),
        f.experts_per_token: _in_every_layer("moe_topk", f.experts_per_token),
        **unsupported("use_cla", "use_mla"),
    },
    attention=group(ATTENTION, HEAD_NORMS),
    experts=group(EXPERTS, shared_expert(f.expert_ffn)),
    write=lambda draft: draft.put("head_dim", draft.values[f.head_dim]),
)
