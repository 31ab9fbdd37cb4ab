"""Plain decoders and mixtures that are declared by hand."""

from ..declared_keys import declared_row

for _name in ("bitnet", "helium", "hyperclovax", "minicpm5_moe", "diffllama"):
    declared_row(_name)


def activation(d):
    return {"hidden_act": d.choice(["xielu", "xielu", "prelu", "silu"])}


def pruned_head(d):
    return activation(d) | {"output_vocab_size": d.maybe(d.size(8, 300))}


def dense_width(d):
    return {"prefix_dense_intermediate_size": d.maybe(d.size(8, 9000))}


_ROPE = {"rope_type": "default", "rope_theta": 1e4}
_ROPES = {"rope_parameters": dict.fromkeys(("full_attention", "sliding_attention"), _ROPE)}
_KINDS = [*["sliding_attention", "full_attention"] * 3, "sliding_attention"]

declared_row("apertus", activation)
declared_row("apertus1p5_text", pruned_head, small={"output_vocab_size": 45})
declared_row("cohere2_moe", dense_width, small={"first_k_dense_replace": 2})
declared_row("cohere_compass_text", lambda d: _ROPES, small=_ROPES | {"layer_types": _KINDS})
