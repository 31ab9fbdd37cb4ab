"""Which layers of a mixture have experts, and which a dense FFN. Reads expert_layers, a count."""

from ..config import LARGEST, Config
from ..fields import Read, Size, read_field
from ..pattern import Pattern
from ..values import Follows
from .compose import Block, group, layers
from .decoder import NORMS, stack
from .feed_forward import FEED_FORWARD
from .layer_lists import depth_of, each_layer, listed_among

AFTER_DENSE_LAYERS = Follows(lambda v: max(v["layers"] - v["dense_layers"], 0))


def dense_or_experts(experts: Block) -> Block:
    """Every layer's feed-forward half, already counted by layer."""
    return group(
        layers(FEED_FORWARD, count=lambda v: v["layers"] - v["expert_layers"]),
        layers(experts, count="expert_layers"),
    )


def mixture(attention: Block, experts: Block, norms: Block = NORMS) -> Block:
    """A decoder whose layers differ only in whether they have experts."""
    return stack(layers(attention), dense_or_experts(experts), layers(norms))


def every_sparse_step(depth: int) -> Read:
    """Qwen's expert_layers: one in each decoder_sparse_step, but for the mlp_only_layers.

    `depth` is the default number of layers.
    """

    def read(config: Config) -> Follows:
        step = config.size("decoder_sparse_step", 1)
        listed = config.sizes("mlp_only_layers", low=-LARGEST) or ()
        steps = (index // step for index in listed if (index + 1) % step == 0)
        dense = listed_among(steps, depth_of(config, depth) // step)
        return Follows(
            lambda v: v["layers"] // step - dense(v["layers"] // step) if v["experts"] else 0
        )

    return Read(read)


def listed_ffn_kinds(depth: int, unlisted: int | Size) -> dict[str, object]:
    """The fields for mlp_layer_types, whose first dense layers become the dense_layers setting.

    `depth` is the default number of layers, and `unlisted` is dense_layers if there is no list.
    """

    def kinds(config: Config) -> list[str]:
        words = config.texts("mlp_layer_types", ("dense", "sparse"))
        return each_layer(config, "mlp_layer_types", words, depth)

    def dense_layers(config: Config) -> object:
        if listed := kinds(config):
            return [*listed, "sparse"].index("sparse")
        return read_field(unlisted, config, "dense_layers")

    def expert_layers(config: Config) -> Follows:
        listed = kinds(config)
        rest = Pattern.of(listed[listed.index("sparse") :] if "sparse" in listed else ["sparse"])
        return Follows(lambda v: rest.among(AFTER_DENSE_LAYERS.compute(v), "sparse"))

    return {
        "layers": Size("num_hidden_layers", depth),
        "dense_layers": Read(dense_layers),
        "expert_layers": Read(expert_layers),
    }
