"""DeepSeek-V3.2's design, in which a layer may reuse the choices of an earlier indexer."""

from ..model.blocks.attention import LATENT_ATTENTION
from ..model.blocks.compose import group, only_in
from ..model.config import Config
from ..model.expressions import Expr, Field
from ..model.patterns import Pattern, each_layer, every, first, layers_where
from ..model.readers import Read
from .deepseek_v32 import INDEXER, deepseek_v32

_KINDS = {"F": "full", "S": "shared"}
indexer_layers = Field[int]("indexer_layers")


def read_indexer_layers(config: Config) -> Expr[int]:
    name = "index_topk_pattern" if config.get("indexer_types") is None else "indexer_types"
    given = config.get(name)
    if given is None:
        leading = config.size("index_skip_topk_offset", 2, low=0)
        step = config.size("index_topk_freq", 1, low=0) or 1
        later = every(step, leading + step - 1)
        return layers_where(lambda depth: first(min(leading, depth)) | later(depth))
    if name == "index_topk_pattern" and isinstance(given, str):
        if not set(given) <= _KINDS.keys():
            config.reject(name, "may only hold F and S")
        kinds: list[str] | None = [_KINDS[letter] for letter in given]
    else:
        kinds = config.texts(name, _KINDS.values())
    return Pattern.of(each_layer(config, name, kinds) or ["full"]).layers("full")


glm_moe_dsa = deepseek_v32.derive(
    "glm_moe_dsa",
    "GLM-5",
    fields={indexer_layers: Read(read_indexer_layers)},
    attention=group(LATENT_ATTENTION, only_in(indexer_layers, INDEXER)),
)
