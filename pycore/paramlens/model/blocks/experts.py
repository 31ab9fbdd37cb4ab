"""Mixtures of experts. Reads width, experts, expert_ffn and gated.

A family with these blocks needs `experts_per_token` too, from which `active` is worked out.
"""

from .compose import Amount, Block, group, linear, named, using, weights, when
from .feed_forward import FEED_FORWARD


def router(bias: Amount = False) -> Block:
    return linear("router", "Router", "router", "width", "experts", bias)


def routed_experts(bias: Amount = False, width: Amount = "width") -> Block:
    """Stacked: each tensor's first size is the number of experts."""

    def matrix(name: str, inputs: Amount, outputs: Amount) -> Block:
        path, label = f"experts.{name}", f"Experts’ {name}"
        return group(
            weights(f"{path}.weight", f"{label} matrices", "experts", "experts", inputs, outputs),
            when(bias, weights(f"{path}.bias", f"{label} biases", "experts", "experts", outputs)),
        )

    return group(
        when("gated", matrix("gate", width, "expert_ffn")),
        matrix("up", width, "expert_ffn"),
        matrix("down", "expert_ffn", width),
    )


def shared_expert(inner: Amount = "shared_ffn", bias: Amount = False) -> Block:
    """The network that every token passes through, beside its chosen experts."""
    return named("shared", using(FEED_FORWARD, ffn=inner, ffn_bias=bias), label="Shared expert")


EXPERTS = group(router(), routed_experts())
SHARED_EXPERT_GATE = linear("shared.mix", "Shared expert: mixing", "ffn", "width", 1)
SHARED_EXPERTS = shared_expert(lambda v: v["shared_experts"] * v["expert_ffn"], "ffn_bias")
"""`shared_experts` of them, each as wide as a routed one, joined into one network."""
