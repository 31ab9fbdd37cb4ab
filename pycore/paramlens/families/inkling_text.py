"""Inkling's language model. Its router weighs the shared experts too."""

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
from ..model.draft import Constraint, Constraints, Draft
from ..model.family import Family
from ..model.layers import LAST, ROUTE
from ..model.patterns import LayerRule, all_but, depth_of, every, listed
from ..model.readers import Size
from ._inkling import (
    CONVOLVED_KEYS_AND_VALUES,
    DISTANCE_SCORES,
    EMBEDDING_NORM,
    OUTPUT_CONVOLUTIONS,
    by_window,
    inkling_decoder,
    sliding_layers,
)
from ._layer_kinds import HYBRID_KINDS, HYBRID_SLIDING, layers_of_kind

_LOCAL = "local_layer_ids"


def _unlisted_sliding(config: Config) -> LayerRule:
    indices = config.sizes(_LOCAL)
    return all_but(every(6)) if indices is None else listed(indices, depth_of(config))


def _adapt(family: Family, config: Config) -> Family:
    """In the publisher's spelling, intermediate_size is an expert's width."""
    if config.get("dense_intermediate_size") is None:
        return family
    return family.changed(
        fields={f.ffn: Size("dense_intermediate_size"), f.expert_ffn: Size("intermediate_size")}
    )


def _constraints(draft: Draft) -> Constraints:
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
        sliding_layers: layers_of_kind(HYBRID_SLIDING, HYBRID_KINDS, _unlisted_sliding),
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
