"""The dense feed-forward network, and mixtures of experts."""

from .. import fields as f
from ..config import LARGEST, Config
from ..expressions import Amount, Expr, choose, follows
from ..layers import FIRST, LAST, ROUTE, SECOND, Block, TensorKind
from ..patterns import Pattern, depth_of, each_layer, every, first, layers_where, listed
from ..readers import Fields, Read, Size, read_field
from .compose import group, linear, named, using, weights, when, within

FOUR_TIMES_WIDTH = follows(4 * f.width, "4 × width")
AS_WIDE_AS_FFN = follows(f.ffn, "FFN width")

FEED_FORWARD = group(
    when(f.gated, linear("ffn.gate", "Gate", "ffn", f.width, f.ffn, f.ffn_bias)),
    linear("ffn.up", "Up", "ffn", f.width, f.ffn, f.ffn_bias, step=SECOND),
    linear("ffn.down", "Down", "ffn", f.ffn, f.width, f.ffn_bias, step=LAST),
)


def router(bias: Amount = False) -> Block:
    return linear("router", "Router", "router", f.width, f.experts, bias, step=ROUTE)


def routed_experts(bias: Amount = False, width: Amount = f.width) -> Block:
    """Stacked: each tensor's first size is the number of experts.

    The family needs `experts_per_token` too, from which the active count is worked out.
    """

    def matrices(name: str, inputs: Amount, outputs: Amount, step: int = FIRST) -> Block:
        def stacked(kind: TensorKind, ending: str, plural: str, *shape: Amount) -> Block:
            path, label = f"experts.{name}.{ending}", f"Experts’ {name} {plural}"
            return weights(path, label, "experts", f.experts, *shape, kind=kind, step=step)

        offsets = when(bias, stacked("bias", "bias", "biases", outputs))
        return stacked("matrix", "weight", "matrices", inputs, outputs) + offsets

    return group(
        when(f.gated, matrices("gate", width, f.expert_ffn)),
        matrices("up", width, f.expert_ffn, SECOND),
        matrices("down", f.expert_ffn, width, LAST),
    )


def shared_expert(inner: Amount = f.shared_ffn, bias: Amount = False) -> Block:
    """The network that every token passes through, beside its chosen experts."""
    network = using(FEED_FORWARD, {f.ffn: inner, f.ffn_bias: bias})
    return within("shared", named("shared", network, label="Shared expert"))


EXPERTS = group(router(), routed_experts())
SHARED_EXPERTS = shared_expert(f.shared_experts * f.expert_ffn, f.ffn_bias)
"""`shared_experts` of them, each as wide as a routed one, joined into one network."""
GATED_SHARED_EXPERT = group(
    shared_expert(bias=f.ffn_bias),
    within("shared", linear("shared.mix", "Shared expert: mixing", "ffn", f.width, 1)),
)

# Ways to say which layers have experts.
AFTER_DENSE_LAYERS = ~Expr(first, f.dense_layers)


def _sparse_steps(config: Config) -> Expr[int]:
    step = config.size("decoder_sparse_step")
    indices = config.sizes("mlp_only_layers", low=-LARGEST) or ()
    dense = listed((n for n in indices if (n + 1) % step == 0), depth_of(config) // step * step)
    return choose(f.experts, layers_where(every(step)) & ~layers_where(dense), 0)


EVERY_SPARSE_STEP = Read(_sparse_steps)
"""One in each decoder_sparse_step, but for the mlp_only_layers."""


def listed_ffn_kinds(unlisted: int | Size, older: str = "") -> Fields:
    """Reads mlp_layer_types, whose first dense layers become the dense_layers setting.

    `unlisted` is dense_layers if there is no such list. `older` is a key that may list 0 or 1 for
    each layer instead.
    """

    def kinds(config: Config) -> list[str]:
        words = config.texts("mlp_layer_types", ("dense", "sparse"))
        if words is None and older and config.get(older) not in (None, 1):
            flags = each_layer(config, older, config.sizes(older))
            dense = (
                unlisted
                if isinstance(unlisted, int)
                else config.size(unlisted.names, unlisted.default, low=0)
            )
            return ["sparse" if on and n >= dense else "dense" for n, on in enumerate(flags)]
        return each_layer(config, "mlp_layer_types", words)

    def dense_layers(config: Config) -> object:
        if words := kinds(config):
            return [*words, "sparse"].index("sparse")
        return read_field(unlisted, config, f.dense_layers)

    def expert_layers(config: Config) -> Expr[int]:
        words = kinds(config)
        rest = Pattern.of(words[words.index("sparse") :] if "sparse" in words else ["sparse"])
        rule = rest.rule("sparse")
        return Expr(lambda depth, dense: rule(depth - dense) << dense, f.layers, f.dense_layers)

    return {f.dense_layers: Read(dense_layers), f.expert_layers: Read(expert_layers)}
