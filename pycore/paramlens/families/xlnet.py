from ..model import fields as f
from ..model.blocks.attention import QUERY_SIZE, projection
from ..model.blocks.compose import as_input, group, layers, weights
from ..model.blocks.decoder import token_table
from ..model.blocks.heads import BIASED_CLASSIFIER, BIASED_LANGUAGE_MODEL, NO_HEAD
from ..model.draft import Constraint, Constraints, Draft, round_up
from ..model.family import Head
from ..model.layers import THIRD
from ..model.readers import Size
from ._encoders import CHOICE, LABELLED_SPANS, LAYER, encoder, summarised, token_types

_RELATIVE = group(
    projection("position_key", "Position key", f.width, QUERY_SIZE, step=THIRD),
    weights("attention.offsets", "Query offsets", "attention", 3, f.heads, f.head_dim),
    weights("attention.segments", "Segment keys", "attention", 2, f.heads, f.head_dim),
)
_MASK = as_input(weights("embedding.mask", "Mask vector", "other", f.width))


def _constraints(draft: Draft) -> Constraints:
    width, heads = draft.values[f.width], draft.values[f.heads]
    if width % 2:
        yield Constraint(f.width, "its sinusoids come in pairs", round_up(width, 2 * heads))


def _write(draft: Draft) -> None:
    draft.update("d_head", draft.values[f.width] // draft.values[f.heads])


xlnet = encoder.derive(
    "xlnet",
    "XLNet",
    fields={
        f.ffn: Size("d_inner"),
        f.qkv_bias: 0,
        f.output_bias: 0,
        f.usual_context: 512,
        f.costs_withheld: "We do not model XLNet’s two streams of attention, or its memory.",
    },
    without=[f.context, f.positions, token_types],
    body=group(token_table(), _MASK, layers(LAYER, _RELATIVE)),
    heads={
        "ForCausalLM": BIASED_LANGUAGE_MODEL,
        "Model": NO_HEAD,
        "ForSequenceClassification": summarised(BIASED_CLASSIFIER),
        "ForTokenClassification": BIASED_CLASSIFIER,
        "ForMultipleChoice": summarised(Head(CHOICE)),
        "ForQuestionAnsweringSimple": LABELLED_SPANS,
    },
    write=_write,
    constraints=_constraints,
)
