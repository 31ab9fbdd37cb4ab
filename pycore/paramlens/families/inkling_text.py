"""Inkling's language model. Its router weighs the shared experts too."""

from collections.abc import Iterator

from ..model import fields as f
from ..model.blocks.attention import HEAD_NORMS, PROJECTIONS
from ..model.blocks.compose import group, layers, linear, only_in, weights
from ..model.blocks.decoder import NORMS, stack
from ..model.blocks.feed_forward import (
    FEED_FORWARD,
    SHARED_EXPERTS,
    listed_ffn_kinds,
    routed_experts,
)
from ..model.config import Config
from ..model.draft import Constraint, Draft
from ..model.expressions import Expr
from ..model.family import Family
from ..model.layers import LAST, ROUTE
from ..model.patterns import depth_of, layers_where, listed
from ..model.readers import Read, Size
from ._inkling import (
    CONVOLVED_KEYS_AND_VALUES,
    DISTANCE_SCORES,
    EMBEDDING_NORM,
    OUTPUT_CONVOLUTIONS,
    by_window,
    inkling_decoder,
    read_sliding_layers,
    sliding_layers,
)

_LOCAL = "local_layer_ids"


def _sliding_layers(config: Config) -> Expr[int]:
    indices = config.sizes(_LOCAL) if config.get("layer_types") is None else None
    if indices is None:
        return read_sliding_layers(config)
    return layers_where(listed(indices, depth_of(config)))


def _adapt(family: Family, config: Config) -> Family:
    """In the publisher's spelling, intermediate_size is an expert's width."""
    if config.get("dense_intermediate_size") is None:
        return family
    return family.changed(
        fields={f.ffn: Size("dense_intermediate_size"), f.expert_ffn: Size("intermediate_size")}
    )


def _constraints(draft: Draft) -> Iterator[Constraint]:
    if draft.model.inventory.routing and not draft.values[f.shared_experts]:
        yield Constraint(f.shared_experts, "its router needs at least 1", 1)


_ATTENTION = group(PROJECTIONS, CONVOLVED_KEYS_AND_VALUES, HEAD_NORMS, DISTANCE_SCORES)
_EXPERTS = group(
    linear("router", "Router", "router", f.width, f.experts + f.shared_experts, step=ROUTE),
    weights("router.scale", "Router’s scale", "router", 1, term="router.expert_scale", step=ROUTE),
    routed_experts(),
    SHARED_EXPERTS,
)
_DENSE = group(FEED_FORWARD, weights("ffn.output_gate", "Output scale", "ffn", 1, step=LAST))

inkling_text = inkling_decoder.derive(
    "inkling_text",
    "Inkling",
    fields={
        **listed_ffn_kinds(Size("dense_mlp_idx", default=0)),
        f.shared_experts: Size("n_shared_experts"),
        f.ffn_bias: 0,
        sliding_layers: Read(_sliding_layers),
    },
    body=stack(
        EMBEDDING_NORM,
        layers(
            by_window(_ATTENTION, _ATTENTION),
            only_in(~f.expert_layers, _DENSE),
            only_in(f.expert_layers, _EXPERTS),
            OUTPUT_CONVOLUTIONS,
            NORMS,
        ),
    ),
    adapt=_adapt,
    constraints=_constraints,
    write=lambda draft: draft.update_indices(_LOCAL, sliding_layers),
)
